package dev.heartwood.settings;

import dev.heartwood.json.Json;
import dev.heartwood.seal.Secrets;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A stored format. It is sealed, because a webhook's URL is often a secret too. */
public record StoredSettings(Optional<String> webhookUrl, Optional<String> webhookSecret, int reviewOverdueSeconds) {
    static final String SECRET_PREFIX = "whsec_";

    private static final String PURPOSE = "settings";
    private static final StoredSettings DEFAULT = new StoredSettings(Optional.empty(), Optional.empty(), 24 * 3600);

    public static StoredSettings load(Tx tx) {
        return tx
                .values(byte[].class, Sql.of("select settings from tenant_settings where tenant_id = ?", tx.tenant()))
                .stream()
                .findFirst()
                .map(envelope ->
                        Json.read(tx.keys().open(PURPOSE, tx.tenant().value(), envelope), StoredSettings.class))
                .orElse(DEFAULT);
    }

    void store(Tx tx) {
        tx.execute(Sql.of(
                "insert into tenant_settings (tenant_id, id, settings) values (?, ?, ?) on conflict (tenant_id, id) do update set settings = excluded.settings",
                tx.tenant(),
                tx.tenant(),
                tx.keys().seal(PURPOSE, tx.tenant().value(), Json.bytes(this))));
    }

    StoredSettings changedBy(SettingsChange change) {
        Optional<String> url = change.reset().contains(SettingsChange.Setting.WEBHOOK_URL)
                ? Optional.empty()
                : change.webhookUrl().or(() -> webhookUrl);
        Optional<String> secret = url.map(any -> webhookSecret
                .filter(kept -> !change.reset().contains(SettingsChange.Setting.WEBHOOK_SECRET))
                .orElseGet(() -> SECRET_PREFIX + Base64.getEncoder().encodeToString(Secrets.random(32))));
        StoredSettings overdue =
                change.reset().contains(SettingsChange.Setting.REVIEW_OVERDUE_SECONDS) ? DEFAULT : this;
        return new StoredSettings(url, secret, change.reviewOverdueSeconds().orElse(overdue.reviewOverdueSeconds));
    }

    List<SettingsChange.Setting> differencesFrom(StoredSettings other) {
        return Stream.of(SettingsChange.Setting.values())
                .filter(setting -> !value(setting).equals(other.value(setting)))
                .toList();
    }

    private Object value(SettingsChange.Setting setting) {
        return switch (setting) {
            case WEBHOOK_URL -> webhookUrl;
            case WEBHOOK_SECRET -> webhookSecret;
            case REVIEW_OVERDUE_SECONDS -> reviewOverdueSeconds;
        };
    }
}
