-- The rows of issuer and browser_session belong to the system tenant.
create table issuer (
  tenant_id uuid not null,
  id        uuid not null, -- derived from the issuer's URL
  settings  bytea not null,
  primary key (tenant_id, id)
);

create table browser_session (
  tenant_id  uuid not null,
  id         uuid not null, -- a keyed digest of the cookie, or of a sign-in link's token
  issuer_id  uuid, -- null for a key's session
  claims     bytea not null,
  expires_at timestamptz not null,
  primary key (tenant_id, id),
  foreign key (tenant_id, issuer_id) references issuer (tenant_id, id) on delete cascade
);
create index browser_session_expiry on browser_session (tenant_id, expires_at) where expires_at is not null;

create table issuer_assignment (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  issuer     text collate "C" not null,
  group_name text,
  lifted_at  timestamptz,
  primary key (tenant_id, id)
);
-- tenant_id cannot lead this one: it is how a person's tenant is found.
create index issuer_assignment_issuer on issuer_assignment (issuer) where lifted_at is null;

create table identity_binding (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  issuer     text collate "C" not null,
  subject    text collate "C",
  group_name text,
  principal  text,
  issuance   text not null, -- JSON, as for a key
  standing   text not null,
  lifted_at  timestamptz,
  primary key (tenant_id, id),
  check ((subject is null) <> (group_name is null))
);
create index identity_binding_subject on identity_binding (tenant_id, issuer, subject) where lifted_at is null and issuer is not null;
create index identity_binding_position on identity_binding (tenant_id, position) where position is not null;

-- The principal that a subject has been since its first request. Rule 2 rests on it, so it never changes.
create table person (
  tenant_id uuid not null,
  id        uuid not null, -- a keyed digest of the issuer and the subject
  principal text not null,
  primary key (tenant_id, id)
);
create index person_principal on person (tenant_id, principal) where principal is not null;

call confine_to_tenant('issuer', 'browser_session', 'issuer_assignment', 'identity_binding', 'person');

-- Authentication comes before the tenant is known.
create policy own_issuer on issuer_assignment for select using (issuer = current_setting('app.issuer', true));

create function assignments_of(verified text) returns setof issuer_assignment language plpgsql
set enable_seqscan = off as $$
begin
  perform set_config('app.issuer', verified, true);
  return query select * from issuer_assignment where issuer = verified and lifted_at is null;
end $$;
