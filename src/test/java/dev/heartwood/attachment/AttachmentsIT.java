package dev.heartwood.attachment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class AttachmentsIT extends ServerTest {
    private static final byte[] PAGE = "<script>alert(1)</script>".getBytes(UTF_8);

    @Test
    void anUploadResumesInAnyOrderAndIsCheckedAgainstItsDigest() {
        byte[] file = new byte[3_000_000];
        new Random(1).nextBytes(file);
        String route = agent.openUpload(file);

        agent.raw("PUT", route + "/parts/2", Arrays.copyOfRange(file, 1 << 20, file.length))
                .ok();
        agent.raw(route + "/complete", "").refused(422, "attachment.digest_mismatch");
        agent.raw("PUT", route + "/parts/1", new byte[(1 << 20) + 1]).refused(413, "request.payload_too_large");
        assertThat(agent.get(route).ok().path("parts").findValuesAsText("number"))
                .containsExactly("2");
        agent.raw("PUT", route + "/parts/1", new byte[1 << 20]).ok();
        agent.raw(route + "/complete", "").refused(422, "attachment.digest_mismatch");
        agent.post("/v1/memories", Map.of("text", "x", "attachments", List.of(DigestUtils.sha256Hex(file))))
                .refused(404, "access.not_found");
        agent.raw("PUT", route + "/parts/1", Arrays.copyOf(file, 1 << 20)).ok();
        agent.raw(route + "/complete", "").ok();

        assertThat(agent.download("/v1/attachments/sha256:" + DigestUtils.sha256Hex(file))
                        .body())
                .isEqualTo(file);
        agent.raw("PUT", route + "/parts/1", new byte[1]).refused(409, "lifecycle.state_conflict");
    }

    @Test
    void aFileIsVisibleAsItsMemoryIsAndOnlyAsADownload() {
        String digest = agent.upload(PAGE);
        String id = agent.submit(Map.of("text", "See the page.", "attachments", List.of(digest)));
        String plain = "/v1/attachments/" + digest;
        String forReview = "/v2/memories/" + id + "/attachments/" + digest;

        assertThat(otherAgent.get(plain).refused(404, "access.not_found").appearance())
                .isEqualTo(otherAgent.get("/v1/attachments/" + "0".repeat(64)).appearance());
        otherAgent
                .post("/v1/memories", Map.of("text", "x", "attachments", List.of(digest)))
                .refused(404, "access.not_found");
        reviewer.get(plain).refused(404, "access.not_found");
        admin.get(forReview).refused(404, "access.not_found");
        assertThat(reviewer.download(forReview).body()).isEqualTo(PAGE);
        assertThat(reviewer.get("/v2/memories/" + id)
                        .ok()
                        .at("/attachment_details/0/media_type")
                        .asText())
                .isEqualTo("text/html");

        company.approve(id);
        HttpResponse<byte[]> download = otherAgent.download(plain);
        assertThat(download.body()).isEqualTo(PAGE);
        assertThat(Stream.of("Content-Type", "Content-Disposition", "X-Content-Type-Options")
                        .map(header -> download.headers().firstValue(header).orElse("")))
                .containsExactly("application/octet-stream", "attachment; filename=\"" + digest + "\"", "nosniff");

        admin.post("/v2/memories/" + id + "/demote", "{}").ok();
        otherAgent.get(plain).refused(404, "access.not_found");
    }

    @Test
    void anUploadIsItsPrincipalsAloneAndGoesIfNothingCitesIt() {
        JsonNode opened = new Mcp(agent)
                .ok(
                        "oml_attach",
                        "{'action': 'open', 'media_type': 'text/html', 'size_bytes': '%d', 'expected_digest': '%s'}"
                                .formatted(PAGE.length, DigestUtils.sha256Hex(PAGE)));
        String id = opened.path("upload_id").asText();

        otherAgent
                .raw("PUT", "/v1/attachments/uploads/" + id + "/parts/1", PAGE)
                .refused(404, "access.not_found");
        assertThat(new Mcp(agent)
                        .ok("oml_attach", "{'action': 'status', 'upload_id': '" + id + "'}")
                        .path("state")
                        .asText())
                .isEqualTo("open");

        TestDatabase.sql("update attachment set expires_at = now() where id = '" + id + "'");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> admin.get("/v2/tenants/" + company.id + "/quotas")
                                .ok()
                                .at("/items/3/used")
                                .asInt()
                        == 0);
        assertThat(TestDatabase.sql("select from attachment where id = '" + id + "'"))
                .isEmpty();
    }

    @Test
    void theLargestFileGoesInOnePartAndALargerIsRefused() {
        byte[] file = new byte[64 << 20];
        new Random(2).nextBytes(file);

        String digest = agent.upload(file);

        assertThat(DigestUtils.sha256Hex(
                        agent.download("/v1/attachments/" + digest).body()))
                .isEqualTo(digest);
        agent.post(
                        "/v1/attachments/uploads",
                        Map.of("media_type", "a/b", "size_bytes", file.length + 1, "expected_digest", digest))
                .refused(413, "request.payload_too_large");
        agent.post(
                        "/v1/attachments/uploads",
                        Map.of("media_type", "a/b\r\nX: y", "size_bytes", 1, "expected_digest", digest))
                .invalid("media_type");
        agent.post("/v1/attachments/uploads", Map.of("media_type", "a/b", "size_bytes", 1, "expected_digest", "abc"))
                .invalid("expected_digest");
    }
}
