package dev.heartwood.problem;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** A request that Heartwood will not carry out. It is an answer rather than a fault, so it has no stack trace. */
public final class Refusal extends RuntimeException {
    private final Code code;
    private final Optional<String> field;
    private final String reason;
    private final Optional<Integer> retryAfter;

    Refusal(Code code, Optional<String> field, String reason, Optional<Integer> retryAfter) {
        super(field.map(name -> "`" + name + "` " + reason).orElse(reason), null, false, false);
        this.code = code;
        this.field = field;
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    /** {@code reason} continues a sentence that starts with the field's name. */
    public static Refusal invalid(String field, String reason) {
        return new Refusal(Code.VALIDATION, Optional.of(field), reason, Optional.empty());
    }

    /** For a value that does not know which field it is in. {@link #within} names it. */
    public static Refusal invalidScalar(String reason) {
        return new Refusal(Code.VALIDATION, Optional.empty(), reason, Optional.empty());
    }

    public static Refusal of(Problem problem) {
        Code code = Stream.of(Code.values())
                .filter(each -> each.wireName().equals(problem.code()))
                .findFirst()
                .orElseThrow();
        return new Refusal(
                code,
                problem.field(),
                problem.field()
                        .map(name -> problem.detail().substring(name.length() + "`` ".length()))
                        .orElse(problem.detail()),
                problem.retryAfter());
    }

    public static Refusal tooLarge(String field, String limit) {
        return new Refusal(
                Code.PAYLOAD_TOO_LARGE,
                Optional.of(field),
                "is past its limit of " + limit + ". Send less.",
                Optional.empty());
    }

    /** The one answer for what does not exist and for what the caller may not read, so that the two look alike. */
    public static Refusal notFound(String what) {
        return Code.NOT_FOUND.refusal(
                "No such " + what + " is visible to this credential. Check the id and the key's grants.");
    }

    /** Only for a caller who could read it before. */
    public static Refusal erased(String what) {
        return Code.ERASED.refusal("That " + what + " was erased, and cannot be brought back.");
    }

    /** Anything but a refusal is a fault of the server's, which is logged under {@code id} and never shown. */
    public static Problem problemFor(Throwable failure, String id) {
        if (failure instanceof Refusal refusal) {
            return refusal.problem();
        }
        Logger.getLogger(Refusal.class.getName()).log(Level.SEVERE, "Request " + id + " failed", failure);
        return Code.INTERNAL
                .refusal("The server failed. Its log has the cause, under " + id + ".")
                .problem();
    }

    /** The same refusal, for a field that lies at {@code path} in a larger document. */
    public Refusal within(String path) {
        return path.isEmpty()
                ? this
                : new Refusal(
                        code, Optional.of(path + field.map(name -> "." + name).orElse("")), reason, retryAfter);
    }

    /** The same request may well succeed later. */
    public boolean isPassing() {
        return code == Code.RATE || code == Code.UNAVAILABLE;
    }

    public Problem problem() {
        return code.problem(requireNonNull(getMessage()), field, retryAfter);
    }
}
