package dev.heartwood.access;

/** Shows that one token of a key was presented, without being that token. It is good for as long as the token is. */
public record KeyProof(String tokenHash) {
    public static KeyProof of(String token) {
        return new KeyProof(Tokens.hash(token));
    }
}
