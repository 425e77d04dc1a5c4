package dev.heartwood.claim;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.attachment.Downloads;
import dev.heartwood.memory.Approvals;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Memory;
import dev.heartwood.memory.MemoryFilter;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reading claims with their context. */
@Singleton
public class Inspection {
    private final Transactions transactions;

    @Inject
    Inspection(Transactions transactions) {
        this.transactions = transactions;
    }

    /** Newest first. Without a workarea, over all that the caller may read and that is not private. */
    public Page<Memory> list(Caller caller, Optional<WorkareaId> workarea, MemoryFilter filter, Paging paging) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> Visibility.newestFirst(
                        tx,
                        caller,
                        workarea.map(id -> Access.require(tx, caller, Verb.READ, id)
                                        .scopeSql(tx.tenant()))
                                .orElse(Sql.of(
                                        "select * from (?) w where ?",
                                        Tree.open(tx),
                                        caller.reach(Verb.READ).sql())),
                        Visibility.inspectable(caller),
                        filter,
                        paging));
    }

    public Dossier get(Caller caller, ArtifactId id) {
        return inspect(caller, id, (tx, version) -> {
            Memory memory = Visibility.show(tx, caller, List.of(version)).get(0);
            List<Memory> versions = history(tx, caller, version, new Paging(Paging.DEFAULT_LIMIT, Optional.empty()))
                    .items();
            Map<ArtifactId, List<Approvals.Approval>> approvers =
                    Approvals.of(tx, versions.stream().map(Memory::artifactId).toList());
            boolean governs = caller.reach(Verb.REOPEN)
                    .covers(Tree.site(tx, version.workarea()).place());
            return new Dossier(
                    memory,
                    new Walk(List.of(id), Walk.DEFAULT_DEPTH, Paging.DEFAULT_LIMIT)
                            .through(tx, caller, Visibility.inspectable(caller))
                            .links(),
                    versions.stream()
                            .map(each -> new Dossier.Revision(
                                    each.artifactId(),
                                    each.state(),
                                    each.version(),
                                    each.author(),
                                    each.createdAt(),
                                    approvers.getOrDefault(each.artifactId(), List.of()).stream()
                                            .map(given -> new Approvals.Approval(
                                                    given.reviewer(),
                                                    given.reason().filter(reason -> governs)))
                                            .toList()))
                            .toList(),
                    Downloads.on(tx, id));
        });
    }

    public Page<Memory> history(Caller caller, ArtifactId id, Paging paging) {
        return inspect(caller, id, (tx, version) -> history(tx, caller, version, paging));
    }

    public Graph lineage(Caller caller, ArtifactId id, int depth, int limit) {
        Walk walk = new Walk(List.of(id), depth, limit);
        return inspect(caller, id, (tx, version) -> walk.through(tx, caller, Visibility.inspectable(caller)));
    }

    /** An agent's view, which never has another's held text. Roots that it may not read are left out. */
    public Graph graph(Caller caller, Walk walk) {
        Access.require(caller, Verb.READ);
        return transactions.call(caller.tenant(), tx -> walk.through(tx, caller, Visibility.readable(caller)));
    }

    private static Page<Memory> history(Tx tx, Caller caller, Version version, Paging paging) {
        return Visibility.newestFirst(
                tx, caller, Versions.keyedAs(tx, version.workarea(), version, Visibility.inspectable(caller)), paging);
    }

    private <T> T inspect(Caller caller, ArtifactId id, BiFunction<Tx, Version, T> view) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> view.apply(tx, Visibility.require(tx, caller, id, Visibility.inspectable(caller))));
    }
}
