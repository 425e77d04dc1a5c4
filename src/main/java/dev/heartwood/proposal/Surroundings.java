package dev.heartwood.proposal;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Place;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Transactions;
import dev.heartwood.workarea.EffectiveAccess;
import dev.heartwood.workarea.Rung;
import dev.heartwood.workarea.Workarea;
import dev.heartwood.workarea.Workareas;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** A workarea as an agent sees it: with its children, its edges, and what the agent may do there. */
@Singleton
public class Surroundings {
    private final Transactions transactions;

    /** The lists have the first 200 that the caller may read. Private children are left out. */
    public record Description(
            @JsonUnwrapped Workarea workarea,
            List<Child> children,
            boolean moreChildren,
            List<Proposal> edges,
            boolean moreEdges,
            List<Verb> verbs) {}

    public record Child(WorkareaId workareaId, String name, Rung status) {}

    @Inject
    Surroundings(Transactions transactions) {
        this.transactions = transactions;
    }

    public Description describe(Caller caller, Optional<WorkareaId> named) {
        return transactions.call(caller.tenant(), tx -> {
            Place place = Access.require(tx, caller, Verb.READ, named);
            Paging first = new Paging(Paging.MAX_LIMIT, Optional.empty());
            Workarea workarea = Workareas.view(tx, place.id());
            Page<Workarea> children = Workareas.children(tx, caller, place.id(), first);
            Page<Proposal> edges = Proposals.edges(tx, caller, place.id(), first);
            return new Description(
                    workarea,
                    children.items().stream()
                            .map(child -> new Child(child.workareaId(), child.name(), child.status()))
                            .toList(),
                    children.nextCursor().isPresent(),
                    edges.items(),
                    edges.nextCursor().isPresent(),
                    EffectiveAccess.allowed(tx, caller, place, workarea));
        });
    }
}
