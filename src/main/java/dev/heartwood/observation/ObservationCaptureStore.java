package dev.heartwood.observation;

/** The least that a host's store does. With only this, {@code save_observation} is the only observation tool. */
public interface ObservationCaptureStore {
    /** Stores the capture durably, unless the observer has one with its id. The check and the insert must be atomic. */
    Capture.Result create(Observer observer, CaptureInput input);
}
