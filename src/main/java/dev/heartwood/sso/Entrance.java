package dev.heartwood.sso;

import static java.util.stream.Collectors.joining;

import dev.heartwood.access.Caller;
import dev.heartwood.access.HeldBy;
import dev.heartwood.access.People;
import dev.heartwood.access.Person;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Finds a person's tenant. The operator's assignments alone decide it, so no tenant can draw in another's people. */
@Singleton
public class Entrance {
    public static final String TENANT_HEADER = "X-OML-Tenant";

    private final Transactions transactions;

    @Inject
    Entrance(Transactions transactions) {
        this.transactions = transactions;
    }

    /** {@code chosen} picks among the person's own tenants. */
    public Caller admit(Person person, HeldBy heldBy, Optional<String> chosen) {
        List<TenantId> tenants = tenantsOf(person).stream()
                .filter(tenant ->
                        chosen.map(tenant.value().toString()::equalsIgnoreCase).orElse(true))
                .toList();
        if (tenants.isEmpty()) {
            throw People.unbound(person);
        }
        if (tenants.size() > 1) {
            throw Code.TENANT_UNRESOLVED.refusal("You belong to several tenants. Send one of these in " + TENANT_HEADER
                    + ": " + tenants.stream().map(id -> id.value().toString()).collect(joining(", ")) + ".");
        }
        return transactions.callUnlessBusy(tenants.get(0), tx -> People.caller(tx, person, heldBy));
    }

    void requireBoundSomewhere(Person person) {
        if (tenantsOf(person).stream()
                .noneMatch(tenant -> transactions.call(tenant, tx -> People.isBound(tx, person)))) {
            throw People.unbound(person);
        }
    }

    private List<TenantId> tenantsOf(Person person) {
        return transactions
                .lookUp(AssignmentRow.class, Sql.of("select * from assignments_of(?)", person.issuer()))
                .stream()
                .filter(assignment -> assignment.admits(person))
                .map(AssignmentRow::tenant)
                .distinct()
                .toList();
    }
}
