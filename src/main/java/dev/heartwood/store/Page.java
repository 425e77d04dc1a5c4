package dev.heartwood.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;

/** A part of a list. {@code nextCursor} is null on the last page. */
public record Page<T>(
        List<T> items,
        @JsonInclude(JsonInclude.Include.ALWAYS) Optional<String> nextCursor) {
    public Page {
        items = List.copyOf(items);
    }
}
