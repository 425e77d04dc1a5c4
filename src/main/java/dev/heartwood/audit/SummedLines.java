package dev.heartwood.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.seal.Secrets;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;

/**
 * JSON Lines in which each line ends with a sum of all so far, so that a verifier can name the first line that is not as
 * it was. The running hash is SHA-256 of the one before, in hex, followed by the line without its sum.
 */
final class SummedLines {
    private static final int SUM_DIGITS = 16;

    private final OutputStream out;
    private String hash = "0".repeat(64);

    SummedLines(OutputStream out) {
        this.out = out;
    }

    static ObjectNode line(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }

    static ObjectNode line(String type, Object fields) {
        return line(type).setAll(Json.tree(fields));
    }

    void write(ObjectNode line) throws IOException {
        String text = Json.text(line);
        hash = HexFormat.of().formatHex(Secrets.sha256(hash.getBytes(UTF_8), text.getBytes(UTF_8)));
        out.write((text.substring(0, text.length() - 1) + ",\"sum\":\"" + hash.substring(0, SUM_DIGITS) + "\"}\n")
                .getBytes(UTF_8));
    }

    String hash() {
        return hash;
    }
}
