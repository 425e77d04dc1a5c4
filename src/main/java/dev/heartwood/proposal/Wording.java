package dev.heartwood.proposal;

import dev.heartwood.problem.Require;
import dev.heartwood.scan.Scan;
import java.util.Optional;

/** The sealed part of a proposal. Others will read it, so it passes the scan for secrets. A stored format. */
record Wording(Optional<String> label, Optional<String> note) {
    static final Wording ERASED = new Wording(Optional.empty(), Optional.empty());

    static Wording checked(Optional<String> label, Optional<String> note) {
        Wording wording = new Wording(
                label.map(text -> Require.name("label", text)),
                note.filter(text -> !text.isBlank()).map(text -> Require.text("note", text, 8 * Require.KIB)));
        wording.label.ifPresent(text -> Scan.examine("label", text));
        wording.note.ifPresent(text -> Scan.examine("note", text));
        return wording;
    }
}
