package dev.heartwood.embedding;

import dev.heartwood.problem.Refusal;
import dev.heartwood.store.CannotStart;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Chooses the model by the settings under {@code heartwood.embedding}. */
final class ModelSettings {
    private ModelSettings() {}

    static Model<?> read(Function<String, Optional<String>> settings) {
        Function<String, Optional<String>> setting = name -> settings.apply("heartwood.embedding." + name);
        Optional<String> folder = setting.apply("dir");
        Optional<String> url = setting.apply("url");
        Optional<String> name = setting.apply("model");
        if (url.isPresent() != name.isPresent() || (url.isPresent() && folder.isPresent())) {
            throw new CannotStart(
                    "set HEARTWOOD_EMBEDDING_URL together with HEARTWOOD_EMBEDDING_MODEL, or else HEARTWOOD_EMBEDDING_DIR.");
        }
        if (url.isEmpty() && folder.isEmpty()) {
            return new MiniLm();
        }
        String pooling = setting.apply("pooling").orElse("mean").toLowerCase(Locale.ROOT);
        if (!Set.of("mean", "cls").contains(pooling)) {
            throw new CannotStart("HEARTWOOD_EMBEDDING_POOLING must be mean or cls.");
        }
        Encoder encoder = folder.isPresent()
                ? new OnnxEncoder(Path.of(folder.get()), pooling.equals("cls"))
                : new EndpointEncoder(url.orElseThrow(), name.orElseThrow(), setting.apply("key"));
        try {
            return new CentredModel(
                    encoder, prefix(setting.apply("query.prefix")), prefix(setting.apply("text.prefix")));
        } catch (Refusal failure) {
            throw new CannotStart("check the HEARTWOOD_EMBEDDING settings. "
                    + failure.problem().detail());
        }
    }

    /** A trailing space is easily lost from a setting, so it is always added. */
    private static String prefix(Optional<String> setting) {
        return setting.map(prefix -> prefix.strip() + " ").orElse("");
    }
}
