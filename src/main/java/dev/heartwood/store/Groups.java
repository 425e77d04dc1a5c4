package dev.heartwood.store;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Lets simultaneous callers share one trip to the database. Nobody waits for a group to fill: it is whoever arrived while
 * the group before was running. So a group's work begins after each of its members has arrived.
 *
 * @param <K> callers with equal keys stand in one line
 */
public final class Groups<K, I, O> {
    private static final int LARGEST = 64;

    private final BiFunction<K, List<I>, IntFunction<O>> work;

    /** The first in each line runs a group, which stays in the line until it has ended. */
    private final Map<K, Deque<Member>> lines = new HashMap<>();

    private final class Member {
        final I item;

        /** Empty when it is this member's turn to run a group. */
        final CompletableFuture<Optional<Supplier<O>>> woken = new CompletableFuture<>();

        Member(I item) {
            this.item = item;
        }
    }

    /** {@code work} returns each member's answer by its place. That is worked out on the member's own thread. */
    public Groups(BiFunction<K, List<I>, IntFunction<O>> work) {
        this.work = work;
    }

    public O call(K key, I item) {
        return outcome(key, join(key, item));
    }

    /** For work that can be done twice. One stalled connection then holds the others up for no longer than this. */
    public O callWithin(Duration patience, K key, I item) {
        Member member = join(key, item);
        try {
            member.woken.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException stalled) {
            if (leave(key, member)) {
                return work.apply(key, List.of(item)).apply(0);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return outcome(key, member);
    }

    private Member join(K key, I item) {
        Member member = new Member(item);
        synchronized (lines) {
            Deque<Member> line = lines.computeIfAbsent(key, unused -> new ArrayDeque<>());
            if (line.isEmpty()) {
                member.woken.complete(Optional.empty());
            }
            line.add(member);
        }
        return member;
    }

    /** It cannot once it has been told to lead, or its group has ended. */
    private boolean leave(K key, Member member) {
        synchronized (lines) {
            return !member.woken.isDone()
                    && lines.containsKey(key)
                    && lines.get(key).remove(member);
        }
    }

    private O outcome(K key, Member member) {
        return member.woken.join().orElseGet(() -> lead(key)).get();
    }

    /** Runs the front of the line, and returns the answer of its first member. */
    private Supplier<O> lead(K key) {
        List<Member> group;
        synchronized (lines) {
            group = requireNonNull(lines.get(key)).stream().limit(LARGEST).toList();
        }
        // Not even an Error may leave the others waiting.
        IntFunction<O> answers = place -> {
            throw new IllegalStateException("The work of this request's group failed");
        };
        try {
            answers = work.apply(key, group.stream().map(member -> member.item).toList());
        } catch (RuntimeException failure) {
            answers = place -> {
                throw failure;
            };
        } finally {
            dismiss(key, group, answers);
        }
        return answer(answers, 0);
    }

    private void dismiss(K key, List<Member> group, IntFunction<O> answers) {
        synchronized (lines) {
            Deque<Member> line = requireNonNull(lines.get(key));
            group.forEach(line::remove);
            if (line.isEmpty()) {
                lines.remove(key);
            } else {
                line.element().woken.complete(Optional.empty());
            }
        }
        for (int place = 1; place < group.size(); place++) {
            group.get(place).woken.complete(Optional.of(answer(answers, place)));
        }
    }

    private Supplier<O> answer(IntFunction<O> answers, int place) {
        return () -> answers.apply(place);
    }
}
