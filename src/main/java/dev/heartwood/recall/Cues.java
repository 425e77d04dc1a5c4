package dev.heartwood.recall;

import dev.heartwood.search.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a query says besides its topic.
 *
 * @param topic the query without its speakers' names, which would make everything they said look alike
 */
record Cues(String topic, Set<String> speakers, Optional<NamedDate> date, boolean asksWhen) {
    private static final int WORDS_IN_A_NAME = 3;
    private static final Pattern POSSESSIVE = Pattern.compile("['’]s\\b");
    private static final Pattern WHEN =
            Pattern.compile("(?i)^\\W*when\\b|\\b(?:how long|(?:what|which) (?:date|day|month|year))\\b");

    static Cues read(String query, Predicate<String> isSpeaker) {
        List<MatchResult> words = Names.WORD.matcher(query).results().toList();
        Set<String> speakers = new HashSet<>();
        StringBuilder topic = new StringBuilder();
        int copied = 0;
        for (int first = 0; first < words.size(); first++) {
            int start = words.get(first).start();
            for (int last = Math.min(words.size(), first + WORDS_IN_A_NAME) - 1;
                    last >= first && start >= copied;
                    last--) {
                int end = words.get(last).end();
                String name = Names.fold(query.substring(start, end));
                if (isSpeaker.test(name)) {
                    speakers.add(name);
                    topic.append(query, copied, start);
                    Matcher possessive = POSSESSIVE.matcher(query).region(end, query.length());
                    copied = possessive.lookingAt() ? possessive.end() : end;
                }
            }
        }
        topic.append(query, copied, query.length());
        return new Cues(
                Names.WORD.matcher(topic).find() ? topic.toString() : query,
                speakers,
                NamedDate.in(query),
                WHEN.matcher(query).find());
    }
}
