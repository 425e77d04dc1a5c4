package dev.heartwood.scan;

public enum FindingKind {
    PROMPT_INJECTION,
    INVISIBLE_CHARACTERS,
    PERSONAL_DATA
}
