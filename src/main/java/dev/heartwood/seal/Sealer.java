package dev.heartwood.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts each record under a key of its own, which travels with it, wrapped by this sealer's key. An envelope is a
 * format byte, the record key (RFC 3394), a nonce, and the AES-256-GCM ciphertext. The context is authenticated, so an
 * envelope that is copied to another row or column does not open.
 */
public final class Sealer {
    static final int KEY_BYTES = 32;
    private static final byte FORMAT = 1;
    public static final int WRAPPED_BYTES = KEY_BYTES + 8;
    private static final int NONCE_AT = 1 + WRAPPED_BYTES;
    private static final int NONCE_BYTES = 12;
    private static final int CIPHERTEXT_AT = NONCE_AT + NONCE_BYTES;
    private static final int TAG_BITS = 128;

    private final SecretKey wrappingKey;
    private final Optional<SecretKey> otherKey;

    public Sealer(byte[] key) {
        this(key, Optional.empty());
    }

    /** What {@code other} wrapped opens too, but nothing is wrapped by it here. */
    public Sealer(byte[] key, Optional<byte[]> other) {
        wrappingKey = aes(key);
        otherKey = other.map(Sealer::aes);
    }

    public byte[] seal(String context, byte[] plaintext) {
        try {
            byte[] recordKey = Secrets.random(KEY_BYTES);
            ByteBuffer envelope = ByteBuffer.allocate(CIPHERTEXT_AT + plaintext.length + TAG_BITS / 8)
                    .put(FORMAT)
                    .put(wrapping(Cipher.ENCRYPT_MODE, wrappingKey).doFinal(recordKey))
                    .put(Secrets.random(NONCE_BYTES));
            byte[] sealed = envelope.array();
            content(Cipher.ENCRYPT_MODE, recordKey, sealed, context)
                    .doFinal(plaintext, 0, plaintext.length, sealed, CIPHERTEXT_AT);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public byte[] open(String context, byte[] envelope) {
        if (envelope.length < CIPHERTEXT_AT + TAG_BITS / 8 || envelope[0] != FORMAT) {
            throw new BrokenSeal(context, null);
        }
        try {
            byte[] recordKey = unwrap(Arrays.copyOfRange(envelope, 1, NONCE_AT));
            return content(Cipher.DECRYPT_MODE, recordKey, envelope, context)
                    .doFinal(envelope, CIPHERTEXT_AT, envelope.length - CIPHERTEXT_AT);
        } catch (GeneralSecurityException e) {
            throw new BrokenSeal(context, e);
        }
    }

    /**
     * A digest that pins an envelope's content. It covers the ciphertext, so it is keyed by the record's own key: no
     * text can be guessed from it, and wrapping that key again leaves it as it is.
     */
    public static String fingerprint(byte[] envelope) {
        return HexFormat.of().formatHex(Secrets.sha256(Arrays.copyOfRange(envelope, NONCE_AT, envelope.length)));
    }

    /** An envelope's record key as the present key wraps it. The result is equal to the argument if it did already. */
    public byte[] rewrap(byte[] wrapped) {
        try {
            return wrapping(Cipher.ENCRYPT_MODE, wrappingKey).doFinal(unwrap(wrapped));
        } catch (GeneralSecurityException e) {
            throw new BrokenSeal("a record", e);
        }
    }

    /** Unwrapping checks its own result, so an envelope need not say which key wrapped it. */
    private byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
        try {
            return wrapping(Cipher.DECRYPT_MODE, wrappingKey).doFinal(wrapped);
        } catch (GeneralSecurityException e) {
            return wrapping(Cipher.DECRYPT_MODE, otherKey.orElseThrow(() -> e)).doFinal(wrapped);
        }
    }

    private static SecretKey aes(byte[] key) {
        if (key.length != KEY_BYTES) {
            throw new IllegalArgumentException("A key has " + KEY_BYTES + " bytes");
        }
        return new SecretKeySpec(key, "AES");
    }

    private static Cipher wrapping(int mode, SecretKey key) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/KW/NoPadding");
        cipher.init(mode, key);
        return cipher;
    }

    private static Cipher content(int mode, byte[] recordKey, byte[] envelope, String context)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(recordKey, "AES"),
                new GCMParameterSpec(TAG_BITS, envelope, NONCE_AT, NONCE_BYTES));
        cipher.updateAAD(context.getBytes(UTF_8));
        return cipher;
    }
}
