package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a process listens on and is connected to, as Linux reports it. */
public final class Sockets {
    private static final Set<String> LOOPBACK =
            Set.of("0100007F", "0000000000000000FFFF00000100007F", "00000000000000000000000001000000");

    private Sockets() {}

    /** Each of the process's sockets is bound to loopback, so it can neither be reached from outside nor reach out. */
    public static void assertAllOnLoopback(ProcessHandle process) throws IOException {
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        Set<String> inodes = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    inodes.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closed) {
                    // It was closed after the listing.
                }
            }
        }
        List<String> addresses = new ArrayList<>();
        for (Path table : Stream.of("tcp", "tcp6", "udp", "udp6")
                .map(proc.resolve("net")::resolve)
                .filter(Files::exists)
                .toList()) {
            Files.readAllLines(table).stream()
                    .skip(1)
                    .map(line -> line.strip().split("\\s+"))
                    .filter(columns -> inodes.contains("socket:[" + columns[9] + "]"))
                    .forEach(columns -> addresses.add(columns[1]));
        }
        assertThat(addresses).isNotEmpty().allMatch(address -> LOOPBACK.contains(address.replaceAll(":.*", "")));
    }
}
