package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tenants", description = "Create tenants and set their quotas, as the operator.")
final class TenantsCommand extends ClientCommand {
    @Command(description = "Create a tenant and the key of its first admin.")
    void create(@Parameters(paramLabel = "NAME") String name) {
        terminal().issued(api().post("/v2/tenants", Map.of("name", name)));
    }

    @Command(description = "List the tenants.")
    void list() {
        table(api().list("/v2/tenants"), "NAME:name", "ID:tenant_id", "CREATED:created_at");
    }

    @Command(description = "Show a tenant's quotas and its use of them. An admin can see its own tenant's.")
    void quotas(
            @Parameters(paramLabel = "TENANT_ID", arity = "0..1", description = "Your own, if omitted.")
                    Optional<UUID> id) {
        quotaTable(api().get("/v2/tenants/" + namedOrOwn(api(), id) + "/quotas"));
    }

    static String namedOrOwn(Api api, Optional<UUID> id) {
        String tenant = id.map(UUID::toString)
                .orElseGet(() -> api.get("/v2/whoami").path("tenant_id").asText());
        if (tenant.isEmpty()) {
            throw new LocalFailure("The operator has no tenant. Name one from `heartwood tenants list`.");
        }
        return tenant;
    }

    @Command(name = "set-quotas", description = "Set a tenant's quotas.")
    void setQuotas(
            @Parameters(paramLabel = "TENANT_ID") UUID id,
            @Option(names = "--memories", paramLabel = "N", description = "Versions in any state but erased.") @Nullable
                    Long memories,
            @Option(names = "--workareas", paramLabel = "N", description = "Private ones included.") @Nullable
                    Long workareas,
            @Option(names = "--keys", paramLabel = "N", description = "Those not revoked.") @Nullable Long keys,
            @Option(names = "--attachment-bytes", paramLabel = "N", description = "Open uploads included.") @Nullable
                    Long bytes) {
        quotaTable(api().post(
                        "/v2/tenants/" + id + "/quotas",
                        body().put("memories", memories)
                                .put("workareas", workareas)
                                .put("keys", keys)
                                .put("attachment_bytes", bytes)));
    }

    private void quotaTable(JsonNode quotas) {
        table(quotas.path("items").valueStream().toList(), "QUOTA:quota", "USED:used", "LIMIT:limit");
    }
}
