package dev.heartwood.embedding;

import dev.heartwood.seal.Secrets;
import dev.heartwood.store.CannotStart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** A model in a folder, as {@code model.onnx} and {@code tokenizer.json}. */
final class OnnxEncoder implements Encoder {
    /** BERT has 512 positions. Only a passage of little but symbols comes near that. */
    private static final int MOST_TOKENS = 510;

    private final Bert bert;
    private final String name;
    private final boolean firstTokenOnly;

    OnnxEncoder(Path folder, boolean firstTokenOnly) {
        this.firstTokenOnly = firstTokenOnly;
        try {
            byte[] model = Files.readAllBytes(folder.resolve("model.onnx"));
            byte[] tokenizer = Files.readAllBytes(folder.resolve("tokenizer.json"));
            bert = new Bert(model, tokenizer);
            name = "onnx-" + HexFormat.of().formatHex(Secrets.sha256(model, tokenizer), 0, 8)
                    + (firstTokenOnly ? "-cls" : "-mean");
        } catch (IOException | UncheckedIOException e) {
            throw new CannotStart("HEARTWOOD_EMBEDDING_DIR must hold a readable model.onnx and tokenizer.json: " + e);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public List<float[]> encode(List<String> texts) {
        return texts.stream()
                .map(bert.tokenizer::tokenize)
                .map(tokens -> bert.run(Arrays.copyOf(tokens, Math.min(tokens.length, MOST_TOKENS))))
                .map(states -> firstTokenOnly ? states.sum(0, 1) : states.sum())
                .toList();
    }

    @Override
    public void close() {
        bert.close();
    }
}
