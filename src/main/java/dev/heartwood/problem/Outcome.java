package dev.heartwood.problem;

import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One item of a batch, which stands or falls without its neighbours. */
public sealed interface Outcome<T> {
    record Done<T>(T value) implements Outcome<T> {}

    record Refused<T>(Problem problem) implements Outcome<T> {}

    /** {@code attempt} must refuse before it changes anything, since the batch goes on to commit. A refusal for load or an outage says nothing of the item, and ends the whole. */
    static <T> Outcome<T> of(Supplier<T> attempt) {
        try {
            return new Done<>(attempt.get());
        } catch (Refusal refusal) {
            if (refusal.isPassing()) {
                throw refusal;
            }
            return new Refused<>(refusal.problem());
        }
    }

    default <R> R fold(Function<T, R> done, Function<Problem, R> refused) {
        return this instanceof Done<T> result
                ? done.apply(result.value())
                : refused.apply(((Refused<T>) this).problem());
    }

    default <R> Outcome<R> then(Function<T, R> next) {
        return fold(value -> of(() -> next.apply(value)), Refused::new);
    }

    default T orThrow() {
        return fold(value -> value, problem -> {
            throw Refusal.of(problem);
        });
    }

    default Stream<T> stream() {
        return fold(Stream::of, problem -> Stream.empty());
    }
}
