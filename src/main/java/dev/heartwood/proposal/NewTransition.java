package dev.heartwood.proposal;

import dev.heartwood.workarea.Rung;
import java.util.Optional;

public record NewTransition(Rung to, Optional<String> note) {}
