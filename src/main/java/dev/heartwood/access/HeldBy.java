package dev.heartwood.access;

public enum HeldBy {
    HUMAN,
    AGENT,
    SERVICE
}
