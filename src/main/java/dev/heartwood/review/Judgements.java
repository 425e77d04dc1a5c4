package dev.heartwood.review;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "One item for each verdict, in order.")
public record Judgements(List<Judged> items) {}
