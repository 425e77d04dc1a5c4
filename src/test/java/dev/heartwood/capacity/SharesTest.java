package dev.heartwood.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.heartwood.problem.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharesTest {
    private final Shares shares = new Shares("threads", 160);

    @Test
    void oneKeyLeavesRoomForItsTenantAndOneTenantForOthers() {
        assertThat(takeAll("acme", "first key")).hasSize(80);
        assertThat(takeAll("acme", "second key")).hasSize(20);
        assertThat(takeAll("other", "its key")).hasSize(30);
    }

    @Test
    void whoeverHoldsTooMuchIsToldSoAndANewcomerToAFullNodeIsNot() {
        takeAll("acme");
        assertThat(status("acme")).isEqualTo(429);

        IntStream.range(0, 54).forEach(this::takeAll);
        assertThat(status("newcomer")).isEqualTo(503);
    }

    @Test
    void whatIsGivenBackGoesToOneWhoMayHaveItAndNotToOneWhoCameFirst() throws Exception {
        Shares three = new Shares("connections", 3);
        List<Shares.Share> held = Stream.of("a", "b", "c")
                .map(owner -> three.take(List.of(owner), 1, Duration.ZERO))
                .toList();
        FutureTask<Shares.Share> greedy = waiting(three, "a");
        FutureTask<Shares.Share> modest = waiting(three, "d");

        held.get(1).close();

        modest.get(1, TimeUnit.MINUTES);
        assertThat(greedy).isNotDone();
        held.get(0).close();
        greedy.get(1, TimeUnit.MINUTES);
    }

    @Test
    void moreThanThereIsCanBeHadAlone() {
        Shares.Share all = shares.take(List.of("acme"), 1000, Duration.ZERO);
        assertThat(status("other")).isEqualTo(503);

        all.close();
        assertThat(takeAll("other")).hasSize(106);
    }

    private static FutureTask<Shares.Share> waiting(Shares shares, String owner) {
        FutureTask<Shares.Share> task = new FutureTask<>(() -> shares.take(List.of(owner), 1, Duration.ofMinutes(1)));
        Thread thread = new Thread(task);
        thread.start();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return task;
    }

    private int status(String owner) {
        return catchThrowableOfType(Refusal.class, () -> shares.take(List.of(owner), 1, Duration.ofMillis(5)))
                .problem()
                .status();
    }

    private List<Shares.Share> takeAll(Object... owners) {
        List<Shares.Share> taken = new ArrayList<>();
        assertThatThrownBy(() -> IntStream.range(0, 1000)
                        .forEach(i -> taken.add(shares.take(List.of(owners), 1, Duration.ZERO))))
                .isInstanceOf(Refusal.class);
        return taken;
    }
}
