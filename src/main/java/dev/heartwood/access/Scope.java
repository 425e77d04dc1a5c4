package dev.heartwood.access;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a caller may do with its own observations. A writer holds all four unless its key says otherwise. */
public enum Scope {
    @JsonProperty("observation:capture")
    CAPTURE,
    @JsonProperty("observation:read")
    READ,
    @JsonProperty("observation:review")
    REVIEW,
    @JsonProperty("observation:draft")
    DRAFT
}
