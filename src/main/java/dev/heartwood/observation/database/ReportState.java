package dev.heartwood.observation.database;

/** What a person on {@code /v2} has made of a report. A relayed verdict has no bearing on it. */
public enum ReportState {
    OPEN,
    NEEDS_MORE_CONTEXT,
    REAL_ISSUE,
    NOT_ISSUE
}
