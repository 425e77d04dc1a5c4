package dev.heartwood.memory;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Whether memories cannot, may or must cite terms.")
public enum TermMode {
    OFF,
    ANNOTATE,
    REQUIRE
}
