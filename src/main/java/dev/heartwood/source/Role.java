package dev.heartwood.source;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column or field can stand for, with its usual names, the likeliest first. */
enum Role {
    TEXT("text", "memory", "content"),
    /** Taken for the text only where no column has a name of {@link #TEXT}. */
    PROSE("fact", "note", "notes", "body", "message", "observation", "statement", "instruction", "description"),
    ID("id", "memoryid", "uuid"),
    USER("userid", "user", "username", "useremail", "customerid"),
    CLAIM_KEY("claimkey"),
    KIND("kind"),
    TAGS("tags", "tag", "labels", "categories", "keywords"),
    THREAD("thread", "threadid", "conversationid"),
    SPEAKER("speaker"),
    OCCURRED_AT("occurredat", "timestamp", "datetime", "date", "createdat", "created"),
    VALID_FROM("validfrom"),
    VALID_UNTIL("validuntil", "validto", "expiresat", "expirationdate"),
    METADATA("metadata");

    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> names;

    Role(String... names) {
        this.names = List.of(names);
    }

    /** The same for {@code User ID}, {@code user_id} and {@code userId}. */
    static String plain(String name) {
        return PUNCTUATION
                .matcher(Limits.normalized(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    static boolean isKnown(String name) {
        String plain = plain(name);
        return Stream.of(values()).anyMatch(role -> role.names.contains(plain));
    }

    /** Whether a column of this name may hold the text. */
    static boolean isText(String name, ReadOptions options) {
        String plain = plain(name);
        return options.textColumns().isEmpty()
                ? TEXT.names.contains(plain) || PROSE.names.contains(plain)
                : options.textColumns().stream().map(Role::plain).anyMatch(plain::equals);
    }

    String field() {
        return name().toLowerCase(Locale.ROOT);
    }
}
