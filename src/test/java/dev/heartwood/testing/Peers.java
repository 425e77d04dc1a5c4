package dev.heartwood.testing;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** What the enterprise profile fetched. */
public final class Peers {
    private Peers() {}

    public static Path folder(String name) {
        return Path.of(requireNonNull(System.getProperty("heartwood.peers"), name + " needs -Penterprise"), name);
    }

    public static Path newJdk() {
        return Path.of(requireNonNull(
                System.getProperty(
                        "heartwood.newJdk", Runtime.version().feature() >= 21 ? System.getProperty("java.home") : null),
                "Payara 7 needs JDK 21 or later. Name its folder with -Dheartwood.newJdk="));
    }
}
