package dev.heartwood.evaluation;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "OMK's sample-set format. It has no place for a check's expectations.")
public record SampleSet(@JsonProperty("schemaVersion") String schemaVersion, List<SetSample> samples) {
    public record SetSample(
            @JsonProperty("sampleId") String sampleId,
            TextInput input,
            @JsonProperty("evaluationContext") Optional<EvaluationContext> evaluationContext,
            Annotations annotations) {}

    public record TextInput(@JsonProperty("inputKind") String inputKind, String text) {}

    public record EvaluationContext(Rubric rubric) {}

    public record Rubric(Criterion quality) {}

    public record Criterion(String criterion, int weight) {}

    public record Annotations(String provenance) {}

    /** Two workareas may use one id, and a set may not, so the later sample gets a number. */
    static SampleSet of(List<SampleContent> oldestFirst) {
        Set<String> given = oldestFirst.stream().map(SampleContent::sampleId).collect(toSet());
        Set<String> taken = new HashSet<>();
        List<SetSample> samples = new ArrayList<>();
        for (SampleContent content : oldestFirst) {
            String id = content.sampleId();
            for (int n = 2; taken.contains(id) || (n > 2 && given.contains(id)); n++) {
                id = content.sampleId() + "-" + n;
            }
            taken.add(id);
            samples.add(new SetSample(
                    id,
                    new TextInput("text", content.prompt()),
                    content.rubric().map(text -> new EvaluationContext(new Rubric(new Criterion(text, 1)))),
                    new Annotations(content.provenance())));
        }
        return new SampleSet("omk.eval-sample-set/v3", samples);
    }
}
