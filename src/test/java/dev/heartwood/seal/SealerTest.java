package dev.heartwood.seal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SealerTest {
    private final Sealer sealer = new Sealer(Secrets.random(32));

    @Property(seed = "1", tries = 100)
    void whatIsSealedOpens(@ForAll byte[] plaintext, @ForAll String context) {
        assertThat(sealer.open(context, sealer.seal(context, plaintext))).isEqualTo(plaintext);
    }

    @Property(seed = "2", tries = 5)
    void changingAnyByteBreaksTheSeal(@ForAll @Size(max = 40) byte[] plaintext) {
        byte[] envelope = sealer.seal("row", plaintext);
        for (int i = 0; i < envelope.length; i++) {
            byte[] changed = envelope.clone();
            changed[i] ^= 1;
            byte[] cut = Arrays.copyOf(envelope, i);

            assertThatThrownBy(() -> sealer.open("row", changed)).isInstanceOf(BrokenSeal.class);
            assertThatThrownBy(() -> sealer.open("row", cut)).isInstanceOf(BrokenSeal.class);
        }
    }

    @Test
    void anEnvelopeOpensOnlyWithItsKeyAndContext() {
        byte[] envelope = sealer.seal("row", new byte[] {1});

        assertThatThrownBy(() -> sealer.open("another row", envelope)).isInstanceOf(BrokenSeal.class);
        assertThatThrownBy(() -> new Sealer(Secrets.random(32)).open("row", envelope))
                .isInstanceOf(BrokenSeal.class);
    }

    @Test
    void equalTextsHaveDifferentFingerprints() {
        byte[] yes = "yes".getBytes(UTF_8);

        assertThat(Sealer.fingerprint(sealer.seal("row", yes)))
                .isNotEqualTo(Sealer.fingerprint(sealer.seal("row", yes)));
    }

    @Test
    void aDigestMatchesOnlyWithinOneTenantAndPurpose() {
        TenantKeys keys = new TenantKeys(TenantKeys.Material.generate());

        assertThat(keys.digest("tag", "x"))
                .isEqualTo(keys.digest("tag", "x"))
                .isNotEqualTo(keys.digest("claim", "x"))
                .isNotEqualTo(new TenantKeys(TenantKeys.Material.generate()).digest("tag", "x"));
    }
}
