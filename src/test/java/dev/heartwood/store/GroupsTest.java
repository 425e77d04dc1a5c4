package dev.heartwood.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupsTest {
    @Test
    void aStalledGroupHoldsUpOnlyThoseWhoMustWaitAndTheyThenGoTogether() {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Groups<String, String, List<String>> groups = new Groups<>((key, items) -> {
            if (items.contains("stalls")) {
                entered.complete(null);
                released.join();
            }
            return place -> items;
        });
        Map<String, List<String>> answers = new ConcurrentHashMap<>();
        Consumer<String> arrive = item -> {
            Thread caller = new Thread(() -> answers.put(item, groups.call("line", item)));
            caller.start();
            await().until(() -> entered.isDone() && caller.getState() == Thread.State.WAITING);
        };
        Stream.of("stalls", "second", "third").forEach(arrive);

        assertThat(groups.callWithin(Duration.ofMillis(50), "line", "impatient"))
                .containsExactly("impatient");
        assertThat(groups.call("another line", "other")).containsExactly("other");
        assertThat(answers).isEmpty();

        released.complete(null);
        await().until(() -> answers.size() == 3);
        assertThat(answers.get("third")).containsExactly("second", "third");
    }
}
