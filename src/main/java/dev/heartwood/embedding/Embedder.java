package dev.heartwood.embedding;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.microprofile.config.Config;

/** The model that this node is set to use. */
@Singleton
public class Embedder {
    /** A long memory has many sentences, and so many chances to match by accident. */
    private static final double SENTENCE_WEIGHT = 0.9;

    private final Model<?> model;
    private final int dimensions;

    @Inject
    Embedder(Config config) {
        this(ModelSettings.read(name -> config.getOptionalValue(name, String.class)));
    }

    Embedder(Model<?> model) {
        this.model = model;
        this.dimensions = query("The model's first run is its slowest.").values.length;
    }

    public String modelId() {
        return model.id();
    }

    /** Of an {@link Embedding}, which may be a few more than the model's. */
    public int dimensions() {
        return dimensions;
    }

    public Embedding query(String text) {
        return Embedding.of(model.query(text), 1);
    }

    /** A model lives outside the heap, where a server that outlives the application would keep it. */
    public void close() {
        model.close();
    }

    Model<?> model() {
        return model;
    }

    static List<Embedding> weigh(List<float[]> passage) {
        return IntStream.range(0, passage.size())
                .mapToObj(i -> Embedding.of(passage.get(i), i == 0 ? 1 : SENTENCE_WEIGHT))
                .toList();
    }
}
