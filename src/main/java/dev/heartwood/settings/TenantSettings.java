package dev.heartwood.settings;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

@Singleton
public class TenantSettings {
    private final Transactions transactions;
    private final Courier courier;

    @Inject
    TenantSettings(Transactions transactions, Courier courier) {
        this.transactions = transactions;
        this.courier = courier;
    }

    public SettingsView get(Caller admin) {
        return transactions.call(admin.tenant(), tx -> {
            Access.requireRoot(tx, admin);
            return view(tx, StoredSettings.load(tx), List.of(), false);
        });
    }

    /** All or nothing. A dry run is refused exactly as the real one would be. */
    public SettingsView apply(Caller admin, SettingsChange change, boolean dryRun) {
        return transactions.callOrRehearse(admin.tenant(), dryRun, tx -> {
            Access.requireRoot(tx, admin);
            change.webhookUrl().ifPresent(courier::requireAllowed);
            tx.chain().lock();
            StoredSettings before = StoredSettings.load(tx);
            StoredSettings after = before.changedBy(change);
            List<SettingsChange.Setting> changed = after.differencesFrom(before);
            if (!changed.isEmpty()) {
                after.store(tx);
                Webhook.follow(tx, after.webhookUrl().isPresent());
                tx.record(
                        admin.actor(),
                        "settings.applied",
                        tx.tenant(),
                        Map.of(
                                "changed",
                                changed,
                                "review_overdue_seconds",
                                after.reviewOverdueSeconds(),
                                "webhook_url",
                                after.webhookUrl().map(url -> tx.keys().digest("webhook", url))),
                        change.reason());
            }
            return view(tx, after, changed, !dryRun && changed.contains(SettingsChange.Setting.WEBHOOK_SECRET));
        });
    }

    private static SettingsView view(
            Tx tx, StoredSettings settings, List<SettingsChange.Setting> changed, boolean withSecret) {
        return new SettingsView(
                settings.webhookUrl(),
                settings.webhookSecret().filter(secret -> withSecret),
                settings.reviewOverdueSeconds(),
                Webhook.failure(tx),
                changed);
    }
}
