package dev.heartwood.memory;

public enum State {
    /** A part of an import that is not yet in review, or whose manifest is reviewed in its place. */
    STAGED,
    HELD,
    PROMOTED,
    SUPERSEDED,
    DEMOTED,
    REJECTED,
    EXPIRED,
    WITHDRAWN,
    ERASED
}
