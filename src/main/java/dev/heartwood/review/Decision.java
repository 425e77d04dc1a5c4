package dev.heartwood.review;

public enum Decision {
    APPROVE,
    REJECT
}
