package dev.heartwood.overview;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "It counts only what the caller may see. Private workareas' memories are left out.")
public record Overview(
        @Schema(description = "Whether the caller can find any memory, held or served, private ones included.")
        boolean hasMemories,

        @Schema(description = "The held versions that wait for the caller's verdict.")
        QueueOverview queue,

        @Schema(description = "The open reports that are shared with the caller.")
        Awaiting reports,

        @Schema(description = "The proposals that the caller could ratify.")
        Awaiting proposals,

        @Schema(description = "The last 14 days in UTC, oldest first.")
        List<Day> days) {
    public record QueueOverview(
            long count,
            Optional<Instant> oldestSince,
            List<AgeBand> byAge,

            @Schema(description = "The 20 in which something has waited longest.")
            List<QueuedIn> workareas) {}

    @Schema(description = "Those that are in no band before it. The last band has no bound.")
    public record AgeBand(Optional<Integer> underHours, long count) {}

    public record QueuedIn(WorkareaId workareaId, String name, long count, Instant oldestSince) {}

    public record Awaiting(long count, Optional<Instant> oldestSince) {}

    public record Day(@Schema(format = "date") String date, long approved, long rejected, long reported) {}
}
