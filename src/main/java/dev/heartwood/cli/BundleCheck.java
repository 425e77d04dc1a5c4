package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** Verifies a bundle a line at a time. It shares no code with the server, whose word it must not take. */
final class BundleCheck {
    private static final String START = "0".repeat(64);
    private static final Pattern SUM = Pattern.compile(",\"sum\":\"([0-9a-f]{16})\"}");
    private static final int SUM_LENGTH = 26;
    private static final int TYPE_SHOWN = 20;
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN PUBLIC KEY-----([A-Za-z0-9+/=\\s]+)-----END PUBLIC KEY-----");

    /** As a decimal, a number such as 1e999999999 would take hours to make whole. */
    static final ObjectReader JSON = Api.JSON.reader().without(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final PublicKey key;
    private final Optional<JsonNode> kept;
    private JsonNode header = Api.JSON.missingNode();
    private String running = START;
    private String chain = START;
    private long line;
    private long seq;
    private long signedSeq;
    private long checkpoints;
    private long memories;
    private boolean ended;

    /** The bundle is not as it was signed. */
    static final class Failure extends RuntimeException {
        final long line;
        final boolean cutShort;

        private Failure(long line, String message, boolean cutShort) {
            super("Verification failed at line " + line + ": " + message);
            this.line = line;
            this.cutShort = cutShort;
        }
    }

    private BundleCheck(PublicKey key, Optional<JsonNode> kept) {
        this.key = key;
        this.kept = kept;
    }

    static JsonNode verify(Path bundle, PublicKey key, Optional<JsonNode> keptCheckpoint) throws IOException {
        BundleCheck check = new BundleCheck(key, keptCheckpoint);
        if (keptCheckpoint.filter(checkpoint -> !check.isSigned(checkpoint)).isPresent()) {
            throw check.failure("your checkpoint is not signed by this key.");
        }
        try (BufferedReader lines = TextFiles.open(bundle)) {
            lines.lines().forEach(text -> check.next(text.strip()));
        }
        if (!check.ended) {
            throw new Failure(
                    check.line, "the bundle ends here, after event " + check.seq + ", without its signature.", true);
        }
        return Api.JSON
                .createObjectNode()
                .put("verified", true)
                .put("kind", check.header.path("kind").asText())
                .put("tenant_id", check.header.path("tenant_id").asText())
                .put("events", check.seq)
                .put("checkpoints", check.checkpoints)
                .put("memories", check.memories);
    }

    static PublicKey publicKey(String pem) {
        Matcher key = PEM.matcher(pem);
        try {
            return KeyFactory.getInstance("Ed25519")
                    .generatePublic(
                            new X509EncodedKeySpec(Base64.getMimeDecoder().decode(key.find() ? key.group(1) : "")));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new LocalFailure(
                    "That is not an Ed25519 public key in PEM. Save what `heartwood audit key` prints.", e);
        }
    }

    private void next(String text) {
        line++;
        if (text.isEmpty()) {
            return;
        }
        if (ended) {
            throw failure("something follows the signature.");
        }
        JsonNode record;
        try {
            record = JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new Failure(line, "this is not a whole line of JSON, after event " + seq + ".", true);
        }
        if (header.isMissingNode()) {
            begin(record);
        }
        switch (record.path("type").asText()) {
            case "event" -> event(record);
            case "checkpoint" -> checkpoint(record);
            case "memory" -> memories++;
            default -> {}
        }
        String before = running;
        sum(text, record);
        if (record.path("type").asText().equals("end")) {
            end(record, before);
        }
    }

    private void begin(JsonNode first) {
        if (!first.path("type").asText().equals("header")
                || first.path("format").asInt() != 1) {
            throw failure("this is not the header of a Heartwood bundle in format 1.");
        }
        if (kept.isPresent() && first.path("kind").asText().equals("memories")) {
            throw new LocalFailure(
                    "A memories export has no chain to hold against a checkpoint. Leave out --checkpoint.");
        }
        header = first;
    }

    private void event(JsonNode event) {
        seq++;
        if (event.path("seq").asLong() != seq) {
            throw failure("event " + seq + " should be here, but event "
                    + event.path("seq").asLong() + " is. One was removed or moved.");
        }
        chain = DigestUtils.sha256Hex(chain + event.path("entry").asText());
        if (!chain.equals(event.path("hash").asText())) {
            throw failure("event " + seq + " does not match its hash. It was changed.");
        }
        if (kept.filter(checkpoint -> checkpoint.path("seq").asLong() == seq
                        && !checkpoint.path("hash").asText().equals(chain))
                .isPresent()) {
            throw failure("event " + seq + " is not the one in your checkpoint. History up to it was rewritten.");
        }
    }

    private void checkpoint(JsonNode checkpoint) {
        if (checkpoint.path("seq").asLong() != seq
                || !checkpoint.path("hash").asText().equals(chain)) {
            throw failure("the checkpoint does not match. An event from " + (signedSeq + 1) + " to " + seq
                    + " was rewritten.");
        }
        if (!isSigned(checkpoint)) {
            throw failure("the checkpoint at event " + seq
                    + " is not signed by this key. Either the key is another tenant's, or an event from "
                    + (signedSeq + 1) + " on was rewritten.");
        }
        signedSeq = seq;
        checkpoints++;
    }

    private void sum(String text, JsonNode record) {
        int start = Math.max(0, text.length() - SUM_LENGTH);
        Matcher sum = SUM.matcher(text.substring(start));
        running = DigestUtils.sha256Hex(running + text.substring(0, start) + "}");
        if (!sum.matches() || !running.startsWith(sum.group(1))) {
            throw failure("this " + ReviewCard.preview(record.path("type"), TYPE_SHOWN) + " line, at event " + seq
                    + ", was changed, moved or reformatted, or the line before it was removed.");
        }
    }

    private void end(JsonNode end, String signed) {
        if (!isSigned("heartwood bundle 1 " + signed, end)) {
            throw failure(
                    "the bundle is not signed by this key. Either the key is another tenant's, or it was rewritten after event "
                            + signedSeq + ".");
        }
        if (!header.path("kind").asText().equals("memories")
                && seq != header.path("seq").asLong()) {
            throw failure("the chain should go to event " + header.path("seq") + ", but stops at " + seq + ".");
        }
        if (kept.filter(checkpoint -> checkpoint.path("seq").asLong() > seq).isPresent()) {
            throw failure("the chain stops at event " + seq + ", before your checkpoint at "
                    + kept.orElseThrow().path("seq")
                    + ". Either the bundle is the older of the two, or history was cut.");
        }
        ended = true;
    }

    private boolean isSigned(JsonNode checkpoint) {
        return isSigned(
                "heartwood checkpoint 1 " + String.join(" ", Terminal.cells(checkpoint, "tenant_id", "seq", "hash")),
                checkpoint);
    }

    private boolean isSigned(String statement, JsonNode holder) {
        try {
            Signature signature = Signature.getInstance("Ed25519");
            signature.initVerify(key);
            signature.update(statement.getBytes(UTF_8));
            return signature.verify(
                    Base64.getDecoder().decode(holder.path("signature").asText()));
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            return false;
        }
    }

    private Failure failure(String message) {
        return new Failure(line, message, false);
    }
}
