package dev.heartwood.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heartwood.problem.Refusal;
import dev.heartwood.store.CannotStart;
import dev.heartwood.testing.MockEmbeddings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnModelTest {
    @TempDir
    Path folder;

    @Test
    void anOnnxFolderGivesVectorsOfItsOwnOnWhichUnrelatedTextsAreNearZero() throws IOException {
        Files.write(folder.resolve("model.onnx"), MiniLm.resource("all-minilm-l6-v2-q.onnx"));
        Files.write(folder.resolve("tokenizer.json"), MiniLm.resource("all-minilm-l6-v2-q-tokenizer.json"));
        Embedder mean = embedder(Map.of("dir", folder.toString()));
        // This model's first token says much the same of every text.
        Embedder first = embedder(Map.of("dir", folder.toString(), "pooling", "CLS"));

        assertThat(mean.modelId()).isNotEqualTo(first.modelId());
        for (Embedder embedder : List.of(mean, first)) {
            Embedding question = embedder.query("Can I get my money back?");
            assertThat(question.similarity(embedder.query("Refunds are accepted for 30 days.")))
                    .isGreaterThan(0.3);
            assertThat(question.similarity(embedder.query("Owls hunt at night.")))
                    .isBetween(-0.2, 0.2);
            embedder.close();
        }
    }

    @Test
    void anEndpointMayAnswerInBase64OrWithArraysAndInAnyOrder() throws IOException {
        try (MockEmbeddings endpoint = new MockEmbeddings()) {
            Map<String, String> settings = Map.of("url", endpoint.url() + "/", "model", "m", "key", MockEmbeddings.KEY);
            Embedder encoded = embedder(settings);
            String text = "The ferry is blue. ".repeat(900) + "Owls hunt at night.";
            byte[] vector = encoded.query(text).bytes();
            endpoint.arrays = true;

            assertThat(embedder(settings).query(text).bytes()).isEqualTo(vector);
            assertThat(encoded.query("ferry").similarity(encoded.query("yrref")))
                    .isGreaterThan(0.99);

            assertThat(encoded.query(MockEmbeddings.REFUSED).isBlank()).isTrue();
            assertThat(endpoint.refusals).hasValue(2);
            assertThat(encoded.query("ferry ".repeat(66) + MockEmbeddings.REFUSED)
                            .similarity(encoded.query("ferry")))
                    .isGreaterThan(0.99);

            endpoint.down = true;
            assertThatThrownBy(() -> encoded.query("ferry"))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("refuses every text");
        }
    }

    @Test
    void aMistakeInTheSettingsIsNamed() throws IOException {
        try (MockEmbeddings endpoint = new MockEmbeddings()) {
            Map.of(
                            Map.of("url", endpoint.url()), "together with HEARTWOOD_EMBEDDING_MODEL",
                            Map.of("url", "localhost", "model", "m"), "must be like",
                            Map.of("url", endpoint.url(), "model", "m", "key", "wrong"), "answered 401",
                            Map.of("dir", folder.toString()), "model.onnx",
                            Map.of("dir", folder.toString(), "pooling", "max"), "mean or cls")
                    .forEach((settings, cause) -> assertThatThrownBy(() -> embedder(settings))
                            .isInstanceOf(CannotStart.class)
                            .hasMessageContaining(cause));
        }
    }

    private static Embedder embedder(Map<String, String> settings) {
        return new Embedder(ModelSettings.read(
                name -> Optional.ofNullable(settings.get(name.replace("heartwood.embedding.", "")))));
    }
}
