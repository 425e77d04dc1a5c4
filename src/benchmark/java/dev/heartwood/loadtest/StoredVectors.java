package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Embeds each text once, for loading. Nothing that is compared with a peer uses it. */
final class StoredVectors {
    final PeerModel model = new PeerModel();

    private final Map<String, float[]> vectors = new ConcurrentHashMap<>();
    private final Path file;

    StoredVectors(Path folder) throws IOException {
        file = folder.resolve("vectors");
        if (Files.exists(file)) {
            ByteBuffer saved = ByteBuffer.wrap(Files.readAllBytes(file));
            while (saved.hasRemaining()) {
                byte[] text = new byte[saved.getInt()];
                float[] vector = new float[PeerModel.DIMENSIONS];
                saved.get(text).asFloatBuffer().get(vector);
                saved.position(saved.position() + vector.length * Float.BYTES);
                vectors.put(new String(text, UTF_8), vector);
            }
        }
    }

    float[] of(String text) {
        return vectors.computeIfAbsent(text, model::embed);
    }

    /** Embeds on every core, and saves the result for the next run. */
    void prepare(List<String> texts) throws IOException {
        List<String> missing =
                texts.stream().filter(text -> !vectors.containsKey(text)).toList();
        if (missing.isEmpty()) {
            return;
        }
        Report.progress("Embedding " + missing.size() + " texts");
        missing.parallelStream().forEach(text -> vectors.put(text, model.embed(text)));
        Path draft = file.resolveSibling("vectors.draft");
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
            for (Map.Entry<String, float[]> entry : vectors.entrySet()) {
                byte[] text = entry.getKey().getBytes(UTF_8);
                out.writeInt(text.length);
                out.write(text);
                out.write(bytes(entry.getValue(), ByteOrder.BIG_ENDIAN));
            }
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static byte[] bytes(float[] vector, ByteOrder order) {
        ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES).order(order);
        bytes.asFloatBuffer().put(vector);
        return bytes.array();
    }
}
