package dev.heartwood.vocabulary;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.TermLinks;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

@Entity
@Table(name = "vocabulary")
class VocabularyRow extends JournalledRow {
    private String prefix;

    protected VocabularyRow() {}

    VocabularyRow(Tx tx, WorkareaId workarea, String prefix) {
        super(tx, workarea.value());
        this.prefix = prefix;
    }

    String prefix() {
        return prefix;
    }

    WorkareaId workarea() {
        return new WorkareaId(id());
    }

    /** The id of one of its terms, given with or without the prefix. */
    String term(String field, String name) {
        String id = TermLinks.id(field, name.contains(":") ? name : prefix + ":" + name);
        if (!id.startsWith(prefix + ":")) {
            throw Refusal.invalid(
                    field, "must be a term of " + prefix + ". A mapping relates terms of different vocabularies.");
        }
        return id;
    }
}
