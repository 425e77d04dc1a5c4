package dev.heartwood.access;

public enum Role {
    READER,
    WRITER,
    REVIEWER,
    ADMIN,
    OPERATOR
}
