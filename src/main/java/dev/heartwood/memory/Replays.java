package dev.heartwood.memory;

import dev.heartwood.access.Caller;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.problem.Outcome;
import dev.heartwood.problem.Problem;
import dev.heartwood.store.Tx;
import java.util.List;
import java.util.Optional;

/** Rebuilds the first answer to a write from the ids in its receipt. */
final class Replays {
    private Replays() {}

    record BatchReceipt(List<ItemReceipt> items) {}

    record ItemReceipt(Optional<ArtifactId> id, Optional<Problem> problem) {}

    static Replay<Memory, ArtifactId> held(Tx tx, String operation) {
        return new Replay<>(operation, ArtifactId.class, Memory::artifactId, id -> admitted(tx, id));
    }

    /** The answer was either a held retirement, or the version itself, withdrawn for good. */
    static Replay<Memory, ArtifactId> retired(Tx tx, Caller caller, ArtifactId retired) {
        return new Replay<>(
                "retire",
                ArtifactId.class,
                Memory::artifactId,
                id -> id.equals(retired) ? Memories.read(tx, caller, id) : admitted(tx, id));
    }

    static Replay<List<Outcome<Memory>>, BatchReceipt> batch(Tx tx) {
        return new Replay<>(
                "submit batch",
                BatchReceipt.class,
                outcomes ->
                        new BatchReceipt(outcomes.stream().map(Replays::receipt).toList()),
                receipt ->
                        receipt.items().stream().map(item -> outcome(tx, item)).toList());
    }

    private static ItemReceipt receipt(Outcome<Memory> outcome) {
        return outcome.fold(
                memory -> new ItemReceipt(Optional.of(memory.artifactId()), Optional.empty()),
                problem -> new ItemReceipt(Optional.empty(), Optional.of(problem)));
    }

    private static Outcome<Memory> outcome(Tx tx, ItemReceipt item) {
        return item.problem().isPresent()
                ? new Outcome.Refused<>(item.problem().get())
                : Outcome.of(() -> admitted(tx, item.id().orElseThrow()));
    }

    private static Memory admitted(Tx tx, ArtifactId id) {
        Version version = tx.find(Version.class, id).orElseThrow();
        return version.asAdmitted(version.open(tx));
    }
}
