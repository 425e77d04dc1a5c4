package dev.heartwood.journal;

import static dev.heartwood.testing.TestDatabase.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.ServerTest;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JournalIT extends ServerTest {
    @Test
    void everyChangeIsAnEvent() {
        int founded = entries().size();
        String tip = company.fact("One.");
        company.approve(agent.supersede(company.approve(agent.supersede(tip, "{'text': 'Two.'}")), "{'retire': true}"));
        reviewer.judge(company.serve(agent.supersede(agent.remember("Three."), "{'text': 'Four.'}")), "reject");
        admin.post("/v2/keys/" + agent.get("/v2/whoami").ok().path("key_id").asText() + "/revoke", "{}")
                .ok();

        List<String> types = entries().stream()
                .map(row -> Client.json(row.get(1)).at("/event/type").asText())
                .toList();

        assertThat(types.subList(0, founded))
                .containsExactly(
                        "workarea.created", "key.issued", "workarea.created", "key.issued", "key.issued", "key.issued");
        assertThat(types.subList(founded, types.size()))
                .containsExactly(
                        "memory.held",
                        "review.served",
                        "memory.promoted",
                        "memory.held",
                        "review.served",
                        "memory.superseded",
                        "memory.promoted",
                        "memory.held",
                        "review.served",
                        "memory.demoted",
                        "memory.promoted",
                        "memory.held",
                        "memory.withdrawn",
                        "memory.held",
                        "review.served",
                        "memory.rejected",
                        "key.revoked");
    }

    @Test
    void theChainIsGaplessAndLinkedUnderConcurrentWrites() throws GeneralSecurityException {
        int founded = entries().size();

        race(
                16,
                writer -> IntStream.range(0, 10)
                        .mapToObj(i -> agent.post(
                                "/v1/memories", Map.of("text", i % 5 == 0 ? "-----BEGIN PRIVATE KEY-----" : "Note")))
                        .toList());

        List<List<String>> entries = entries();
        assertThat(entries).hasSize(founded + 16 * 8);
        String hash = "0".repeat(64);
        for (int i = 0; i < entries.size(); i++) {
            hash = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest((hash + entries.get(i).get(1)).getBytes(UTF_8)));
            assertThat(entries.get(i).get(0)).isEqualTo(Integer.toString(i + 1));
            assertThat(entries.get(i).get(2)).isEqualTo(hash);
        }
    }

    @Test
    void aChangeWhoseEventCannotBeWrittenDoesNotHappen() {
        String held = agent.remember("One.");
        String serve = company.serve(held);
        sql("""
                create function full_disk() returns trigger language plpgsql as
                  $$ begin raise 'no room' using errcode = 'disk_full'; end $$;
                create trigger full_disk before insert on journal_entry
                  for each row when (new.tenant_id = '%s') execute function full_disk()
                """.formatted(company.id));
        try {
            agent.post("/v1/memories", "{'text': 'Two.'}").refused(503, "system.unavailable");
            reviewer.post(
                            "/v2/review/verdicts",
                            Map.of("verdicts", List.of(Map.of("serve_id", serve, "verdict", "approve"))))
                    .refused(503, "system.unavailable");
        } finally {
            sql("drop function full_disk cascade");
        }

        assertThat(agent.list("?own=true&state=held")).containsExactly(held);
        assertThat(reviewer.judge(serve, "approve").path("state").asText()).isEqualTo("promoted");
    }

    @Test
    void checkpointsAreSignedWithTheTenantsKey() throws GeneralSecurityException {
        List<List<String>> checkpoints = await().atMost(Duration.ofSeconds(30))
                .until(() -> sql("""
                select tenant_id, seq, e.hash, encode(signature, 'hex'), encode(public_key, 'hex')
                from journal_checkpoint join journal_entry e using (tenant_id, seq) join tenant_key using (tenant_id)
                join journal_head using (tenant_id, seq) where tenant_id = '%s'
                """.formatted(company.id)), rows -> !rows.isEmpty());

        for (List<String> row : checkpoints) {
            Signature verifier = Signature.getInstance("Ed25519");
            verifier.initVerify(KeyFactory.getInstance("Ed25519")
                    .generatePublic(new X509EncodedKeySpec(HexFormat.of().parseHex(row.get(4)))));
            verifier.update(("heartwood checkpoint 1 " + String.join(" ", row.subList(0, 3))).getBytes(UTF_8));
            assertThat(verifier.verify(HexFormat.of().parseHex(row.get(3)))).isTrue();
        }
    }

    private List<List<String>> entries() {
        return sql("select seq, entry, hash from journal_entry where tenant_id = '" + company.id + "' order by seq");
    }
}
