package dev.heartwood.guarantee;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.MockIssuer;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A tenant with one caller for each role, and an issuer for it to be assigned. */
final class Cast implements AutoCloseable {
    final Company company;
    final Client operator;
    final Client writer;
    final Client reviewer;
    final Client admin;

    /** Every scene lies beneath it. */
    final String vault;

    /** In the order of a row's marks. */
    final List<Client> roles;

    final MockIssuer issuer;

    Cast(Client operator) throws IOException {
        this.operator = operator;
        company = new Company(operator);
        vault = company.workarea("vault", company.root);
        writer = company.agent("writer", vault);
        reviewer = company.reviewer;
        admin = company.admin;
        Client reader = company.key("{'principal': 'reader', 'held_by': 'human', 'roles': ['reader']}");
        roles = List.of(reader, writer, reviewer, admin, operator);
        issuer = new MockIssuer(operator.url());
        operator.post("/v2/issuers", issuer.settings()).ok();
        operator.post("/v2/tenants/" + company.id + "/issuers", Map.of("issuer", issuer.url))
                .expect(201);
    }

    /** A person with every role that a tenant has, at its root. */
    static Client everything(Company company, String principal) {
        return company.key("""
                {'principal': '%s', 'held_by': 'human', 'roles': ['writer', 'reviewer', 'admin'], 'default_workarea_id': '%s',
                 'grants': [{'role': 'writer', 'workarea_id': '%3$s'}, {'role': 'reviewer', 'workarea_id': '%3$s'},
                            {'role': 'admin', 'workarea_id': '%3$s'}]}
                """.formatted(principal, company.main, company.root));
    }

    /** Issuers belong to no tenant, so they would show in other tests. */
    @Override
    public void close() {
        issuer.close();
        operator.get("/v2/issuers")
                .ok()
                .path("items")
                .valueStream()
                .filter(configured -> configured.path("issuer").asText().startsWith(issuer.url))
                .forEach(configured -> operator.post(
                                "/v2/issuers/" + configured.path("issuer_id").asText() + "/remove", "{}")
                        .ok());
    }
}
