package dev.heartwood.audit;

import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What a check of the events `from_seq` to `through_seq` found. It says nothing of the others.")
public record Verification(
        long fromSeq,
        long throughSeq,

        @Schema(description = "How many signed checkpoints were checked.")
        int checkpoints,

        @Schema(description = "The newest of them. Only the hashes vouch for later events.")
        Optional<Long> signedSeq,

        @Schema(description = "The first thing that was wrong.")
        Optional<Fault> fault,

        @Schema(description = "Checks the stretch before. Absent at the chain's start, and after a fault.")
        Optional<String> nextCursor) {

    public record Fault(long seq, String detail) {}
}
