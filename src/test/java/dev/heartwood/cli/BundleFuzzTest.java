package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class BundleFuzzTest extends FileReaderTest {
    @Test
    void bundles() throws GeneralSecurityException {
        KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        String bundle = bundle(keys);
        fuzz(
                "bundle",
                file -> {
                    try {
                        BundleCheck.verify(file, keys.getPublic(), Optional.empty());
                    } catch (BundleCheck.Failure broken) {
                        throw new LocalFailure(String.valueOf(broken.getMessage()));
                    }
                    try (BufferedReader verified = TextFiles.open(file)) {
                        assertThat(verified.lines().map(String::strip).filter(line -> !line.isEmpty()))
                                .containsExactlyElementsOf(bundle.lines().toList());
                    }
                },
                bundle);
    }

    private static String bundle(KeyPair keys) throws GeneralSecurityException {
        String start = "0".repeat(64);
        String hash = DigestUtils.sha256Hex(start + "entry");
        List<String> lines = List.of(
                "{'type':'header','format':1,'kind':'evidence','tenant_id':'t','seq':1}",
                "{'type':'event','seq':1,'entry':'entry','hash':'" + hash + "'}",
                "{'type':'checkpoint','tenant_id':'t','seq':1,'hash':'" + hash + "','signature':'"
                        + sign(keys, "heartwood checkpoint 1 t 1 " + hash) + "'}",
                "{'type':'memory','text':'A ferry.'}",
                "{'type':'end','signature':'SIGNATURE'}");
        StringBuilder bundle = new StringBuilder();
        String running = start;
        for (String line : lines) {
            String text = line.replace('\'', '"').replace("SIGNATURE", sign(keys, "heartwood bundle 1 " + running));
            running = DigestUtils.sha256Hex(running + text);
            bundle.append(text, 0, text.length() - 1)
                    .append(",\"sum\":\"")
                    .append(running, 0, 16)
                    .append("\"}\n");
        }
        return bundle.toString();
    }

    private static String sign(KeyPair keys, String statement) throws GeneralSecurityException {
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(keys.getPrivate());
        signature.update(statement.getBytes(UTF_8));
        return Base64.getEncoder().encodeToString(signature.sign());
    }
}
