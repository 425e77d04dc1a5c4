package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;

@Command(
        name = "reembed",
        description =
                "As the operator, embed what is served with the model that the server is now set to use, and then delete"
                        + " the vectors of other models. Run it again to resume.")
final class ReembedCommand extends ClientCommand implements Runnable {
    @Override
    public void run() {
        JsonNode step = step();
        long total = step.path("left").asLong();
        try (Progress progress = new Progress(terminal())) {
            while (step.path("left").asLong() > 0) {
                progress.show("Embedding", Math.max(0, total - step.path("left").asLong()), total);
                step = step();
            }
        }
        say(
                step,
                "Every served memory has vectors of " + step.path("model").asText()
                        + ". Those of other models were deleted for "
                        + step.path("dropped").asText() + " versions.");
    }

    private JsonNode step() {
        return patientApi().post("/v2/embedding/reembed", body());
    }
}
