package dev.heartwood.recall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.ServerTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankingIT extends ServerTest {
    private static final List<String> UNANSWERED = List.of(
            "What is the capital of Peru?",
            "How do I tune a violin?",
            "Which enzyme breaks down lactose?",
            "xqzvw",
            "明天会下雨吗");

    @Test
    void aQuestionThatNothingAnswersHasNoHitsInASmallCorpusOrALargeOne() {
        String refunds = company.fact("Refunds are accepted for 30 days.");

        assertThat(agent.find("Can I get my money back?")).containsExactly(refunds);
        assertThat(UNANSWERED).allSatisfy(query -> assertThat(agent.find(query)).isEmpty());

        List<String> things = List.of("ferry", "cafeteria", "car deck", "ticket office", "gangway", "lounge");
        List<String> events = List.of("was repainted", "opens late", "breaks its record", "was inspected", "is full");
        serve(IntStream.range(0, 300)
                .mapToObj(i -> "The %s at pier %d %s.".formatted(things.get(i % 6), i / 30, events.get(i % 5))));

        assertThat(agent.find("Can I get my money back?")).first().isEqualTo(refunds);
        assertThat(UNANSWERED).allSatisfy(query -> assertThat(agent.find(query)).isEmpty());
    }

    @Test
    void aSpeakerOrADateIsEnoughToAskBy() {
        String id = company.served(
                "{'text': 'Someone said the hull needs paint.', 'speaker': 'Ann', 'occurred_at': '2026-03-03T09:00:00Z'}");
        company.served("{'text': 'The cafeteria is closed.', 'speaker': 'Bob', 'occurred_at': '2026-09-03T09:00:00Z'}");

        assertThat(Stream.of("What did Ann say?", "Ann", "What happened on 3 March 2026?"))
                .allSatisfy(query -> assertThat(agent.find(query)).first().isEqualTo(id));
    }

    @Test
    void anExactIdentifierComesBeforeNearMissesThatFitTheRestOfTheQueryBetter() {
        Map<String, List<String>> nearMisses = Map.of(
                "ERR_4012", List.of("ERR_4013", "ERR_40120", "ERR_4021", "WARN_4012"),
                "INC-20431", List.of("INC-20432", "REQ-20431"),
                "getUserById", List.of("getUserByIds", "getUsersById", "setUserById", "get user by id"),
                "/srv/app/config", List.of("/srv/config/app", "/srv/app/configs", "/srv/app/config.bak"),
                "ann.lee@example.org", List.of("lee.ann@example.org", "ann.lee@example.com", "ann@example.org"));
        String exact = "Bob wrote up (%s) over lunch, between a long talk about the weather and the football.";
        serve(Stream.concat(
                nearMisses.keySet().stream().map(exact::formatted),
                nearMisses.values().stream().flatMap(List::stream).map("The turnstile fails with %s."::formatted)));

        assertThat(nearMisses.keySet()).allSatisfy(identifier -> {
            assertThat(texts(identifier)).first().isEqualTo(exact.formatted(identifier));
            assertThat(texts("Why does the turnstile fail with %s?".formatted(identifier)))
                    .first()
                    .isEqualTo(exact.formatted(identifier));
        });
    }

    @Test
    void theLastSentenceOfAVeryLongMemoryIsFoundByItsWordsAndItsMeaning() {
        String id = agent.remember("Quarterly revenue figures were reconciled against the ledger. ".repeat(1500)
                + "Dogs and cats may travel on the upper deck with permit PET_77.");
        serve(Stream.of("The cafeteria closes at eight.", "Bicycles travel free.", "The lower deck floods."));

        assertThat(Stream.of("Can I bring my puppy?", "cats", "upper deck permit", "PET_77"))
                .allSatisfy(query -> assertThat(agent.find(query)).first().isEqualTo(id));
    }

    @Test
    void aScriptThatTheModelCannotReadIsFoundByItsWordsAlone() {
        Map<String, String> answers = new HashMap<>();
        answers.put("轮渡几点出发？", "最后一班轮渡九点出发");
        answers.put("退款", "三十天内可以退款");
        answers.put("フェリー", "最終フェリーは九時に出ます");
        answers.put("食堂", "食堂で昼ご飯を食べる");
        answers.put("เรือ", "เรือเที่ยวสุดท้ายออกสามทุ่ม");
        answers.put("อาหาร", "ร้านอาหารปิดวันจันทร์");
        answers.put("ميناء", "تغادر السَّفينة الميناء مساء");
        answers.put("سفينة", "تغادر السَّفينة الميناء مساء");
        answers.put("مطعم", "يغلق المطعم يوم الاثنين");
        answers.put("מעבורת", "מַעְבֹּורֶת אחרונה יוצאת בתשע");
        answers.put("מסעדה", "אין מסעדה פתוחה היום");
        answers.put("ПАРОМ", "Последний паром уходит в девять");
        answers.put("столовая", "Столовая закрыта по понедельникам");
        serve(answers.values().stream().distinct());

        answers.forEach((query, text) -> assertThat(texts(query)).as(query).containsExactly(text));
        assertThat(Stream.of("天气预报", "さくら", "ภูเขา", "كتاب", "ספרייה", "библиотека"))
                .allSatisfy(query -> assertThat(texts(query)).isEmpty());
    }

    @Test
    void caseAccentsAndTurkishLettersMakeNoDifference() {
        String istanbul = "Son vapur İstanbul'dan dokuzda kalkar.";
        String lights = "Kapıdaki IŞIK bozuk.";
        String hotel = "Le café de l’hôtel ferme à huit heures.";
        String street = "Das Büro liegt in der Hafenstraße in Zürich.";
        serve(Stream.of(istanbul, lights, hotel, street, "Yemekhane pazartesi kapalı.", "Le bateau part demain."));

        Map.of(
                        "istanbul", istanbul,
                        "ISTANBUL", istanbul,
                        "İSTANBUL", istanbul,
                        "ışık", lights,
                        "isik", lights,
                        "hotel cafe", hotel,
                        "cafe\u0301", hotel,
                        "zurich", street,
                        "HAFENSTRASSE", street)
                .forEach((query, text) ->
                        assertThat(texts(query)).as(query).first().isEqualTo(text));
    }

    @Test
    void aReplyComesBeforeAQuestionThatOnlyRepeatsTheQuery() {
        company.served("{'text': 'Which paint did you choose for the hull?', 'thread': 'refit'}");
        String reply = company.served("{'text': 'A dark blue paint, in the end.', 'thread': 'refit'}");

        assertThat(agent.find("Which paint was chosen for the hull?")).first().isEqualTo(reply);
    }

    private void serve(Stream<String> texts) {
        agent.post(
                        "/v1/memories:batch",
                        Map.of("items", texts.map(text -> Map.of("text", text)).toList()))
                .ok();
        company.approveAll();
    }

    private List<String> texts(String query) {
        return agent.recall(Map.of("query", query)).path("hits").findValuesAsText("text");
    }
}
