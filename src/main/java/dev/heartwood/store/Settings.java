package dev.heartwood.store;

import java.util.Locale;
import org.eclipse.microprofile.config.Config;

/** Settings without which the server does not start. */
final class Settings {
    private Settings() {}

    static String required(Config config, String name) {
        return config.getOptionalValue(name, String.class)
                .orElseThrow(() ->
                        new CannotStart("Set " + name.toUpperCase(Locale.ROOT).replace('.', '_') + "."));
    }
}
