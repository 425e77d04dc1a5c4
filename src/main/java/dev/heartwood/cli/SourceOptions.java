package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.client.LocalFailure;
import dev.heartwood.source.ReadOptions;
import dev.heartwood.source.ReadOptions.DateOrder;
import dev.heartwood.source.ReadOptions.Format;
import dev.heartwood.source.ReadOptions.Users;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that say how a source is to be read. */
final class SourceOptions {
    enum Kind {
        MEMORY,
        STEERING
    }

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "steering, for standing instructions, or memory (the default). A row's own kind comes first.")
    Optional<Kind> kind = Optional.empty();

    @Option(names = "--per-user", description = "Give each user's memories a private workarea beneath the target.")
    boolean perUser;

    @Option(names = "--merge-users", description = "Put several users' memories together, for all readers to see.")
    boolean mergeUsers;

    @Option(
            names = "--text-column",
            paramLabel = "NAME",
            description = "The column or field with the text. Repeat it to join several.")
    List<String> textColumns = new ArrayList<>();

    @Option(names = "--user-column", paramLabel = "NAME", description = "The one that says whose memory a row is.")
    Optional<String> userColumn = Optional.empty();

    @Option(
            names = "--metadata-column",
            paramLabel = "NAME",
            description = "Keep this one as metadata, although it is named like an id, a date or tags. Repeatable.")
    List<String> metadataColumns = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, tsv, json, jsonl or markdown (default: by the file's name).")
    Optional<Format> format = Optional.empty();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of a file with no byte-order mark, such as windows-1252 (default: UTF-8).")
    Charset encoding = UTF_8;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "One character, or tab (default: found from the header).")
    Optional<String> delimiter = Optional.empty();

    @Option(names = "--no-quotes", description = "Quotation marks in the table are plain text.")
    boolean noQuotes;

    @Option(names = "--date-order", paramLabel = "ORDER", description = "dmy or mdy, for dates like 01/02/2026.")
    Optional<DateOrder> dateOrder = Optional.empty();

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "Of dates and times that name none, such as Europe/Oslo (default: UTC).")
    Optional<ZoneId> timeZone = Optional.empty();

    ReadOptions chosen() {
        if (perUser && mergeUsers) {
            throw new LocalFailure("Give either --per-user or --merge-users.");
        }
        return new ReadOptions(
                format,
                encoding,
                delimiter.map(SourceOptions::character),
                !noQuotes,
                textColumns,
                metadataColumns,
                userColumn,
                perUser ? Optional.of(Users.APART) : mergeUsers ? Optional.of(Users.MERGED) : Optional.empty(),
                kind.map(chosen -> chosen.name().toLowerCase(Locale.ROOT)),
                dateOrder,
                timeZone);
    }

    private static char character(String delimiter) {
        if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
            return '\t';
        }
        if (!delimiter.matches("[^\"\r\n]") || delimiter.length() != 1) {
            throw new LocalFailure("--delimiter must be one character other than a quote or a line end, or tab.");
        }
        return delimiter.charAt(0);
    }
}
