package dev.heartwood.loadtest;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "src/benchmark/run",
        description = "Measures Heartwood against its targets. See docs/performance.md.",
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        subcommands = {PeersCommand.class, ScaleCommand.class, OperationsCommand.class})
public final class LoadTest {
    private LoadTest() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new LoadTest())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
