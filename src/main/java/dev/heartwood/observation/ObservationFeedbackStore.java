package dev.heartwood.observation;

/** A store for the whole loop. {@link Observation#of}, {@link Review#prepare} and {@link Draft#prepare} hold its rules. */
public interface ObservationFeedbackStore extends ObservationCaptureStore {
    Observation get(Observer observer, String observationId);

    Review review(Observer observer, ReviewInput input);

    /** No verdict may come between reading the observation and storing the draft. */
    Draft.Result draftSample(Observer observer, DraftInput input);
}
