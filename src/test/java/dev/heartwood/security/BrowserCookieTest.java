package dev.heartwood.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrowserCookieTest {
    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:8080, heartwood-session=v; Path=/; Max-Age=60; HttpOnly; SameSite=Lax",
        "https://memory.example, __Host-heartwood-session=v; Path=/; Max-Age=60; HttpOnly; SameSite=Lax; Secure",
        "https://apps.example/a/b, __Secure-heartwood-session=v; Path=/a/b; Max-Age=60; HttpOnly; SameSite=Lax; Secure"
    })
    void theCookieIsAsStrictAsThePublicUrlAllows(String publicUrl, String header) {
        assertThat(BrowserCookie.SESSION.set("v", Duration.ofMinutes(1), publicUrl))
                .isEqualTo(header);
    }
}
