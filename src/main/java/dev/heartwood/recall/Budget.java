package dev.heartwood.recall;

import dev.heartwood.capacity.Heap;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Code;
import dev.heartwood.search.Entry;
import dev.heartwood.search.Scored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The text that one answer may still hold. What does not fit is passed over whole: half a memory can mislead. */
public final class Budget {
    private static final int BYTES_A_TOKEN = 4;
    private static final int MOST_TOKENS = Versions.ANSWER_BYTES / BYTES_A_TOKEN;

    private long tokensLeft;
    private long tokensSpent;

    public Budget(Optional<Integer> maxTokens) {
        tokensLeft = Math.min(maxTokens.orElse(MOST_TOKENS), MOST_TOKENS);
    }

    /** Spends the budget on those that fit, in order. */
    public List<Scored> admit(List<Scored> ranked) {
        List<Scored> admitted = new ArrayList<>();
        for (Scored scored : ranked) {
            if (tokens(scored.entry()) <= tokensLeft) {
                spend(tokens(scored.entry()));
                admitted.add(scored);
            }
        }
        return admitted;
    }

    /** An agent that got only some of its standing instructions would not know, so it gets all or a refusal. */
    void spendOn(List<Entry> steering) {
        long cost = steering.stream().mapToLong(Budget::tokens).sum();
        if (cost > MOST_TOKENS) {
            throw Code.PAYLOAD_TOO_LARGE.refusal("The steering for this workarea is over 16 MiB. Retire some of it.");
        }
        spend(cost);
    }

    private void spend(long tokens) {
        tokensLeft -= tokens;
        tokensSpent += tokens;
        Heap.reserveForText(tokensSpent * BYTES_A_TOKEN);
    }

    private static int tokens(Entry entry) {
        return (entry.bytes() + BYTES_A_TOKEN - 1) / BYTES_A_TOKEN;
    }
}
