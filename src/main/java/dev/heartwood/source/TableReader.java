package dev.heartwood.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** CSV and TSV. */
final class TableReader {
    /** As many as a spreadsheet has. */
    private static final int MOST_COLUMNS = 16_384;

    private static final Pattern CLOSING = Pattern.compile("(?i)(grand )?totals?:?|```");
    private static final Pattern FIGURE = Pattern.compile("[-\\d.,\\h]*");

    private final Header header;
    private final Reading reading;
    private final Records records;
    private final List<String> names = new ArrayList<>();

    private TableReader(Header header, Reading reading) {
        this.header = header;
        this.reading = reading;
        this.records = new Records(reading);
    }

    static void read(TextFile file, char usualDelimiter, Reading reading) throws IOException {
        reading.report().format("table");
        TableReader table = new TableReader(Header.find(file.start(), usualDelimiter, reading.options()), reading);
        file.read(text -> {
            table.read(CSVParser.parse(text, Header.format(table.header.delimiter(), reading.options())));
            return table;
        });
    }

    private void read(CSVParser parser) {
        Line line = Line.at(1);
        try {
            for (CSVRecord record : parser) {
                take(line, record);
                line = Line.at(parser.getCurrentLineNumber() + 1);
            }
        } catch (UncheckedIOException e) {
            if (!(e.getCause() instanceof CSVException)) {
                throw e;
            }
            throw new LocalFailure(
                    "A quoted cell of the row at " + line
                            + " is not closed where it ends, so the rows after it cannot be"
                            + " told apart. Double the quotes inside it, or add --no-quotes if quotes are plain text here.",
                    e);
        }
    }

    private void take(Line line, CSVRecord record) {
        List<String> cells = record.toList();
        if (cells.stream().allMatch(String::isBlank)) {
            return;
        }
        if (record.getRecordNumber() < header.record()) {
            if (!Header.EXCEL_HINT
                    .matcher(String.join(String.valueOf(header.delimiter()), cells))
                    .matches()) {
                reading.report().note(line, "Lines above the header are passed over");
            }
        } else if (record.getRecordNumber() == header.record()) {
            name(line, cells);
        } else if (cells.size() > 1 && cells.equals(header.cells())) {
            reading.report().note(line, "Repeats of the header are passed over");
        } else if (CLOSING.matcher(cells.get(0)).matches()
                && cells.stream().skip(1).allMatch(FIGURE.asMatchPredicate())) {
            reading.report().note(line, "Rows of totals, and code fences, are passed over");
        } else {
            reading.attempt(line, () -> records.add(line, named(line, cells)));
        }
    }

    private void name(Line line, List<String> cells) {
        if (cells.size() > MOST_COLUMNS) {
            throw new LocalFailure("The header (" + line + ") has more than " + MOST_COLUMNS
                    + " columns. Check --delimiter and the line ends.");
        }
        List<String> spelled = cells.stream().map(TableReader::snakeCase).toList();
        List<String> text = records.columns(spelled).text();
        if (text.stream().distinct().count() < text.size()) {
            throw new LocalFailure("Two columns are named " + Columns.listed(text) + ". Rename one.");
        }
        ReadOptions options = reading.options();
        Stream.of(options.textColumns(), options.metadataColumns())
                .flatMap(List::stream)
                .filter(wanted ->
                        Columns.among(spelled, List.of(wanted)).findAny().isEmpty())
                .findFirst()
                .ifPresent(missing -> {
                    throw new LocalFailure("No column is named " + Report.quoted(missing) + ". The header (" + line
                            + ") has " + Columns.listed(cells) + ".");
                });
        Set<String> taken = new HashSet<>();
        for (String name : spelled) {
            String free = name.isEmpty() ? "column_" + (names.size() + 1) : name;
            while (!taken.add(free)) {
                reading.report().note(line, "A repeated column name has its column's number added");
                free += "_" + (names.size() + 1);
            }
            names.add(free);
        }
    }

    private ObjectNode named(Line line, List<String> cells) {
        // An unquoted delimiter shifts the cells after it, even when the one pushed over the edge is empty.
        if (cells.size() > names.size()) {
            if (cells.stream().skip(names.size()).anyMatch(cell -> !cell.isBlank())) {
                throw new BadRow(
                        "It has %d cells, and the header has %d. Put quotes around a cell that holds the delimiter."
                                .formatted(cells.size(), names.size()));
            }
            reading.report().note(line, "Rows have empty cells beyond the header's; check for an unquoted delimiter");
        } else if (cells.size() < names.size()) {
            reading.report().note(line, "Rows have fewer cells than the header, and the last ones are taken as empty");
        }
        ObjectNode record = Api.JSON.createObjectNode();
        for (int i = 0; i < names.size(); i++) {
            record.put(
                    names.get(i),
                    i < cells.size() ? cells.get(i).replace("\r\n", "\n").replace('\r', '\n') : "");
        }
        return record;
    }

    /** So that the metadata has the same names however the header is typed. */
    private static String snakeCase(String cell) {
        return Limits.normalized(cell, Normalizer.Form.NFKC)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\s-]+", "_");
    }
}
