package dev.heartwood.audit;

import dev.heartwood.store.Sql;

public final class Subjects {
    /**
     * A from clause: each event {@code e}, with its proposal {@code p}, its version {@code v} and its workarea {@code w}, any of
     * which may be null. Each key is worked out in a step of its own, or row security would keep it from its index.
     */
    public static final Sql OF_EVENTS = Sql.of("""
            journal_entry e
            left join lateral (
              select * from proposal where tenant_id = e.tenant_id and id = e.subject and e.type like 'proposal.%' limit 1) p on true
            cross join lateral (select coalesce(p.from_id, e.subject) id offset 0) about
            left join lateral (
              select * from memory_version where tenant_id = e.tenant_id and id = about.id and e.type not like 'workarea.%' limit 1) v on true
            left join lateral (
              select workarea_id home_id from dataset where tenant_id = e.tenant_id and id = e.subject and e.type like 'dataset.%' limit 1) imported on true
            cross join lateral (select case
              when e.type in ('memory.departed', 'sample.accepted', 'sample.removed')
                then (e.entry::json -> 'event' -> 'facts' ->> 'workarea_id')::uuid
              when e.type in ('observation.opened', 'observation.shared')
                then (e.entry::json -> 'event' -> 'facts' ->> 'shared_with')::uuid
              when e.type like 'observation.%'
                then (select nullif(audience, '')::uuid from observation_record where tenant_id = e.tenant_id and id = e.subject)
              else coalesce(v.workarea_id, imported.home_id, about.id) end id offset 0) home
            left join lateral (select * from workarea where tenant_id = e.tenant_id and id = home.id limit 1) w on true
            """);

    private Subjects() {}
}
