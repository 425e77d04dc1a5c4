package dev.heartwood.observation;

/** A person's verdict on an observation. */
public enum Assessment {
    REAL_ISSUE,
    NOT_ISSUE,
    NEEDS_MORE_CONTEXT
}
