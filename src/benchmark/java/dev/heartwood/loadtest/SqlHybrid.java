package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** What a team would write for itself: one statement, called from the process that embeds the query. */
final class SqlHybrid {
    /** Any word matches, as few answers have every word of their question. Forty is what an HNSW scan yields by default. */
    private static final String SEARCH = """
            with by_meaning as (
                select id, row_number() over (order by distance) as rank
                from (select id, embedding <=> ?::vector as distance from %1$s_vectors order by distance limit 40) nearest
            ), by_words as (
                select id, row_number() over (order by score desc) as rank
                from (select id, ts_rank(words, query) as score
                      from %1$s, (select replace(plainto_tsquery('english', ?)::text, ' & ', ' | ')::tsquery as query offset 0) asked
                      where words @@ query order by score desc limit 40) best
            ), fused as (
                select id, sum(1 / (60 + rank::float)) as score
                from (table by_meaning union all table by_words) found group by id order by score desc limit %2$s
            )
            select text from fused join %1$s using (id) order by score desc
            """;

    private final Database database;
    private final StoredVectors vectors;
    private final String table;

    SqlHybrid(Database database, StoredVectors vectors, String name) {
        this.database = database;
        this.vectors = vectors;
        table = "hybrid_" + name;
    }

    /** The last index marks a table that an earlier run loaded whole. */
    void load(List<String> texts) throws IOException {
        if (database.has(table + "_hnsw")) {
            return;
        }
        vectors.prepare(texts);
        Report.progress("Loading " + table);
        // Ranking reads every row that has any of the words, and reads them faster without the vectors between them.
        database.execute("""
                drop table if exists %1$s, %1$s_vectors;
                create table %1$s (
                    id int primary key,
                    text text not null,
                    words tsvector generated always as (to_tsvector('english', text)) stored);
                create table %1$s_vectors (id int primary key, embedding vector(%2$s) not null)
                """.formatted(table, PeerModel.DIMENSIONS));
        copy(table, texts.size(), texts::get);
        copy(table + "_vectors", texts.size(), id -> Arrays.toString(vectors.of(texts.get(id))));
        database.execute(
                "create index on " + table + " using gin (words)",
                "create index " + table + "_hnsw on " + table + "_vectors using hnsw (embedding vector_cosine_ops)");
        database.settle();
    }

    private void copy(String into, int count, IntFunction<String> value) throws IOException {
        try (Connection connection = database.connect();
                OutputStream rows = new PGCopyOutputStream(
                        connection.unwrap(PGConnection.class), "copy " + into + " from stdin csv")) {
            for (int id = 0; id < count; id++) {
                rows.write((id + "," + quoted(value.apply(id)) + "\n").getBytes(UTF_8));
            }
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    Run search(Load load, Texts texts) {
        return load.run(
                Session::new,
                (session, number) -> !session.search(texts.query(number)).isEmpty());
    }

    List<List<String>> answers(List<String> queries) {
        try (Session session = new Session()) {
            return queries.stream().map(session::search).toList();
        }
    }

    private static String quoted(String field) {
        return "\"" + field.replace("\"", "\"\"") + "\"";
    }

    private final class Session implements Closeable {
        private final Connection connection;
        private final PreparedStatement search;

        Session() {
            try {
                connection = database.connect();
                search = connection.prepareStatement(SEARCH.formatted(table, Scope.HITS));
            } catch (SQLException e) {
                throw Database.failure(e);
            }
        }

        List<String> search(String query) {
            try {
                search.setObject(1, vectors.model.embed(query));
                search.setString(2, query);
                List<String> found = new ArrayList<>();
                try (ResultSet rows = search.executeQuery()) {
                    while (rows.next()) {
                        found.add(rows.getString(1));
                    }
                }
                return found;
            } catch (SQLException e) {
                throw Database.failure(e);
            }
        }

        @Override
        public void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                throw Database.failure(e);
            }
        }
    }
}
