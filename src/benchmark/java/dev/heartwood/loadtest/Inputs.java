package dev.heartwood.loadtest;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that every command has. */
final class Inputs {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = "Retrieval sets, or folders of them.")
    List<Path> paths = List.of();

    @Option(
            names = "--work",
            paramLabel = "DIR",
            description = "Keep vectors and loaded memories here for the next run.")
    @Nullable
    Path work;

    @Option(names = "--seconds", description = "How long each latency is measured for.")
    double seconds = 6;

    @Option(names = "--warm-up", description = "Seconds of requests that a new process gets before it is timed.")
    double warmUp = 30;

    @Option(names = "--server-options", description = "More options for the server's JVM, such as a profiler's.")
    String serverOptions = "";
}
