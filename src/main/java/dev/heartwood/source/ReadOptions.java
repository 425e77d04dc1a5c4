package dev.heartwood.source;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What the user has said about a source. Whatever is empty is found from the source itself. */
public record ReadOptions(
        Optional<Format> format,
        Charset encoding,
        Optional<Character> delimiter,
        boolean quotes,
        List<String> textColumns,
        List<String> metadataColumns,
        Optional<String> userColumn,
        Optional<Users> users,
        Optional<String> kind,
        Optional<DateOrder> dateOrder,
        Optional<ZoneId> timeZone) {
    public enum Format {
        CSV,
        TSV,
        JSON,
        JSONL,
        MARKDOWN
    }

    public enum Users {
        APART,
        MERGED
    }

    public enum DateOrder {
        DMY,
        MDY
    }
}
