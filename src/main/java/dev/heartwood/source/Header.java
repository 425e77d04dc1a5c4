package dev.heartwood.source;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The row of a table that names its columns, and the delimiter that makes it one. {@code record} counts from 1. */
record Header(char delimiter, long record, List<String> cells) {
    static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t ]*(?:\\R|\\z)");

    private static final int RECORDS_SEARCHED = 30;
    /** A table of one column has no delimiter, so the commas in it are text. */
    private static final char NONE = '\u001F';

    /** Of the rows near the top that name a text column, the first with the most usual names and then the most cells. */
    static Header find(String start, char usual, ReadOptions options) {
        Matcher hint = EXCEL_HINT.matcher(start);
        Optional<Character> given = options.delimiter()
                .or(() -> hint.lookingAt() ? Optional.of(hint.group(1).charAt(0)) : Optional.empty())
                .filter(delimiter -> delimiter != '"');
        List<Header> rows = given.map(Stream::of)
                .orElseGet(() -> Stream.of(usual, ',', ';', '\t', '|').distinct())
                .flatMap(delimiter -> possible(start, delimiter, options).stream())
                .toList();
        Comparator<Header> likelihood = Comparator.comparingLong(Header::usualNames)
                .thenComparingLong(Header::filled)
                .thenComparing(Header::record, Comparator.reverseOrder())
                .thenComparingInt(row -> row.cells.size());
        Header header = rows.stream()
                .filter(row -> row.cells.stream().anyMatch(cell -> Role.isText(cell, options)))
                .max(likelihood)
                .orElseThrow(() -> new LocalFailure((options.textColumns().isEmpty()
                                ? "No column has a usual name for the text, such as text, memory or content."
                                : "No column is named " + Columns.listed(options.textColumns()) + ".")
                        + rows.stream()
                                .max(likelihood)
                                .map(row -> " The header seems to be " + Columns.listed(row.cells) + ".")
                                .orElse("")
                        + " Name the text's column with --text-column, or add a header if there is none."));
        return header.cells.size() == 1 && given.isEmpty() ? new Header(NONE, header.record, header.cells) : header;
    }

    static CSVFormat format(char delimiter, ReadOptions options) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setQuote(options.quotes() ? Character.valueOf('"') : null)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    /** A row directly beneath one as wide as itself is data, whatever words are in it. */
    private static List<Header> possible(String start, char delimiter, ReadOptions options) {
        List<Header> rows = new ArrayList<>();
        long widestAbove = 0;
        try (CSVParser parser = CSVParser.parse(start, format(delimiter, options))) {
            for (CSVRecord record : parser) {
                Header row = new Header(delimiter, record.getRecordNumber(), record.toList());
                if (row.filled() > 0 && (widestAbove <= 1 || row.filled() > widestAbove)) {
                    rows.add(row);
                }
                widestAbove = row.filled() == 0 ? 0 : Math.max(widestAbove, row.filled());
                if (record.getRecordNumber() == RECORDS_SEARCHED) {
                    break;
                }
            }
        } catch (IOException | UncheckedIOException misquoted) {
            // Quotes make no sense under the wrong delimiter. Under the right one, reading the table names the line.
        }
        return rows;
    }

    private long usualNames() {
        return cells.stream().filter(Role::isKnown).count();
    }

    private long filled() {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }
}
