package dev.heartwood.recall;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A day, month or year that a query names, in ISO form or in English. A month may come without its year. */
record NamedDate(OptionalInt year, Optional<Month> month, OptionalInt day) {
    private static final String MONTH =
            "(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b\\.?";
    private static final String DAY = "(?<day>[0-3]?[0-9])(?:st|nd|rd|th)?\\b";
    private static final String YEAR = "(?<year>(?:19|20)[0-9]{2})\\b";

    /** The most exact come first. A bare month or year needs a preposition: "may" and "2048" are seldom dates. */
    private static final List<Pattern> FORMS = Stream.of(
                    YEAR + "-(?<month>[01][0-9])-" + DAY,
                    DAY + " (?:of )?" + MONTH + ",? ?" + YEAR,
                    MONTH + " " + DAY + ",? ?" + YEAR,
                    MONTH + ",? (?:of )?" + YEAR,
                    "on (?:the )?" + DAY + " (?:of )?" + MONTH,
                    "on " + MONTH + " " + DAY,
                    "(?:in|during|of) " + MONTH,
                    "(?:in|during) " + YEAR)
            .map(form -> Pattern.compile("\\b" + form, Pattern.CASE_INSENSITIVE))
            .toList();

    /** People tell of a thing in the days after it, and only a time zone puts it on the day before. */
    private static final double DAYS_AFTER = 7;

    private static final double DAYS_BEFORE = 1;

    static Optional<NamedDate> in(String query) {
        return FORMS.stream()
                .map(form -> form.matcher(query))
                .filter(Matcher::find)
                .findFirst()
                .map(NamedDate::read);
    }

    /** 1 within the date, and falling away on either side. */
    double closeness(Instant time) {
        LocalDate date = LocalDate.ofInstant(time, ZoneOffset.UTC);
        YearMonth first = YearMonth.of(year.orElse(date.getYear()), month.orElse(Month.JANUARY));
        LocalDate start = first.atDay(1).plusDays(day.orElse(1) - 1L);
        LocalDate end = day.isPresent()
                ? start
                : first.withMonth(month.orElse(Month.DECEMBER).getValue()).atEndOfMonth();
        if (date.isBefore(start)) {
            return Math.exp(-ChronoUnit.DAYS.between(date, start) / DAYS_BEFORE);
        }
        return Math.exp(-Math.max(0, ChronoUnit.DAYS.between(end, date)) / DAYS_AFTER);
    }

    private static NamedDate read(Matcher match) {
        return new NamedDate(
                number(match, "year"), group(match, "month").flatMap(NamedDate::month), number(match, "day"));
    }

    private static Optional<Month> month(String text) {
        String prefix = text.toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(prefix)
                        || prefix.equals(String.format(Locale.ROOT, "%02d", month.getValue())))
                .findFirst();
    }

    private static OptionalInt number(Matcher match, String name) {
        return group(match, name).stream().mapToInt(Integer::parseInt).findFirst();
    }

    private static Optional<String> group(Matcher match, String name) {
        return match.pattern().pattern().contains("<" + name + ">") ? Optional.of(match.group(name)) : Optional.empty();
    }
}
