package dev.heartwood.scan;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "Something that a reviewer should look at. `start` and `end` count Unicode code points in the field; for `tags` and `metadata` they are only a rough guide.")
public record Finding(FindingKind kind, String rule, String field, int start, int end) {}
