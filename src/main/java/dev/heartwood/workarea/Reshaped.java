package dev.heartwood.workarea;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A workarea after a move or a change of policy, or with `dry_run` as it would be.")
public record Reshaped(
        boolean dryRun,
        Workarea workarea,

        @Schema(description = "How many workareas its subtree has, itself included.")
        int workareas,

        @Schema(description = "In how many of them the policy in force changes.")
        int policiesChanged,

        @Schema(description = "How many memories are served from them.")
        long servedMemories) {}
