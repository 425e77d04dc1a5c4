package dev.heartwood.embedding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Kind;
import dev.heartwood.memory.Memory;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The vectors of versions: sealed, and stored under the model's id. */
@Singleton
public class Vectors {
    private static final String PURPOSE = "vectors";

    /** What is erased must leave every cache within a minute. */
    private static final Duration KEPT = Duration.ofSeconds(30);

    private final Embedder embedder;

    /** The background indexer and a request often want the same version at once. Each passage is embedded by one. */
    private final Cache<PassageOf, List<Embedding>> recent = Caffeine.newBuilder()
            .maximumWeight(32 * Require.MIB)
            .weigher((PassageOf passage, List<Embedding> vectors) -> vectors.size() * vectors.get(0).values.length)
            .expireAfterWrite(KEPT)
            .executor(Runnable::run)
            .<PassageOf, List<Embedding>>buildAsync()
            .synchronous();

    /** Checks ask the same questions again for each item under review. */
    private final Cache<String, Embedding> questions = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(KEPT)
            .executor(Runnable::run)
            .build();

    private record PassageOf(ArtifactId version, int number) {}

    @Inject
    Vectors(Embedder embedder) {
        this.embedder = embedder;
    }

    /** In the form that {@link VectorTable} reads. Versions that are not embedded yet are left out. */
    public Map<ArtifactId, byte[]> stored(Tx tx, Collection<ArtifactId> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        return tx
                .values(
                        Object[].class,
                        Sql.of(
                                "select id, vectors from memory_vector where tenant_id = ? and ? and model = ?",
                                tx.tenant(),
                                Sql.anyId("id", ids),
                                embedder.modelId()))
                .stream()
                .collect(toMap(
                        row -> new ArtifactId((UUID) row[0]),
                        row -> tx.keys().open(PURPOSE, (UUID) row[0], (byte[]) row[1])));
    }

    /** The vector of each memory's first passage, which costs little however long the text is. */
    public Map<ArtifactId, Embedding> openings(Tx tx, List<Memory> memories) {
        Map<ArtifactId, Embedding> openings = new HashMap<>();
        stored(tx, memories.stream().map(Memory::artifactId).toList())
                .forEach((id, encoded) ->
                        openings.put(id, Embedding.readNext(ByteBuffer.wrap(encoded), embedder.dimensions())));
        Map<ArtifactId, String> lacking = memories.stream()
                .filter(memory -> !openings.containsKey(memory.artifactId()))
                .collect(toMap(Memory::artifactId, Memory::text));
        embed(embedder.model(), lacking, 1).forEach((id, vectors) -> openings.put(id, vectors.get(0)));
        return openings;
    }

    /** Embeds and stores those that have no vectors yet. Never call it under the chain's lock. */
    public void ensure(Tx tx, Collection<ArtifactId> ids) {
        // Inserting last, and in the order of the ids, keeps rival transactions from waiting long or deadlocking.
        Map<UUID, byte[]> sealed = new TreeMap<>(Comparator.comparing(UUID::toString));
        Versions.inRuns(
                tx,
                ids,
                lacking(),
                run -> embed(
                                embedder.model(),
                                run.stream()
                                        .collect(toMap(
                                                Version::artifactId,
                                                version -> version.open(tx).text())),
                                Integer.MAX_VALUE)
                        .forEach((id, vectors) -> sealed.put(
                                id.value(), tx.keys().seal(PURPOSE, id.value(), Embedding.encode(vectors)))));
        Map<UUID, String> chunk = new LinkedHashMap<>();
        int bytes = 0;
        for (Map.Entry<UUID, byte[]> row : sealed.entrySet()) {
            chunk.put(row.getKey(), Base64.getEncoder().encodeToString(row.getValue()));
            bytes += row.getValue().length;
            if (bytes > Require.MIB) {
                insert(tx, chunk);
                chunk.clear();
                bytes = 0;
            }
        }
        insert(tx, chunk);
    }

    /** Returns for how many versions. */
    public int dropOtherModels(Tx tx) {
        return tx.execute(Sql.of(
                "delete from memory_vector where tenant_id = ? and model <> ?", tx.tenant(), embedder.modelId()));
    }

    /** The cache lets go of what has expired only when it is used, or told to. */
    public void dropExpired() {
        recent.cleanUp();
        questions.cleanUp();
    }

    /** Tenants share no entry, or one could time what another has asked. */
    public Embedding question(Tx tx, String text) {
        return questions.get(tx.tenant().value() + text, unused -> embedder.query(text));
    }

    /** On {@code memory_version v}: it needs this model's vectors, and has none. */
    Sql lacking() {
        return Sql.of(
                "? and not v.retires and v.state <> 'erased' and not exists (select from memory_vector e where e.tenant_id = v.tenant_id and e.id = v.id and e.model = ?)",
                Kind.PROSE,
                embedder.modelId());
    }

    /** The row lock makes an erasure either come first and be seen, or come after and delete these. */
    private void insert(Tx tx, Map<UUID, String> inBase64) {
        if (!inBase64.isEmpty()) {
            tx.execute(Sql.of(
                    """
                    insert into memory_vector (tenant_id, id, model, vectors)
                    select v.tenant_id, v.id, ?, decode(made.vectors, 'base64') from unnest(?::uuid[], string_to_array(?, ',')) made (id, vectors),
                      lateral (select * from memory_version where tenant_id = ? and id = made.id and state <> 'erased' for key share) v
                    on conflict do nothing
                    """, embedder.modelId(), inBase64.keySet(), String.join(",", inBase64.values()), tx.tenant()));
        }
    }

    private <P> Map<ArtifactId, List<Embedding>> embed(
            Model<P> model, Map<ArtifactId, String> texts, int mostPassages) {
        Map<ArtifactId, List<Embedding>> vectors = new HashMap<>();
        Map<PassageOf, P> waiting = new LinkedHashMap<>();
        Runnable call = () -> {
            Map<PassageOf, List<Embedding>> made =
                    recent.getAll(waiting.keySet(), lacking -> embedAll(model, List.copyOf(lacking), waiting));
            waiting.keySet()
                    .forEach(passage -> vectors.computeIfAbsent(passage.version(), unused -> new ArrayList<>())
                            .addAll(requireNonNull(made.get(passage))));
            waiting.clear();
        };
        texts.forEach((id, text) -> {
            List<P> passages = model.passages(text);
            for (int number = 0; number < Math.min(mostPassages, passages.size()); number++) {
                waiting.put(new PassageOf(id, number), passages.get(number));
                if (waiting.size() == (model.isRemote() ? EndpointEncoder.TEXTS_A_REQUEST : 1)) {
                    call.run();
                }
            }
        });
        call.run();
        return vectors;
    }

    private static <P> Map<PassageOf, List<Embedding>> embedAll(
            Model<P> model, List<PassageOf> wanted, Map<PassageOf, P> passages) {
        Iterator<List<float[]>> made =
                model.embed(wanted.stream().map(passages::get).toList()).iterator();
        return wanted.stream().collect(toMap(passage -> passage, passage -> Embedder.weigh(made.next())));
    }
}
