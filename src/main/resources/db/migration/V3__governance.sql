-- Why an admin did something. The event holds this row's id.
create table remark (
  tenant_id uuid not null,
  id        uuid not null,
  subject   uuid not null,
  author    text not null,
  words     bytea not null,
  primary key (tenant_id, id)
);
create index remark_subject on remark (tenant_id, subject) where subject is not null;

create table ban (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  principal  text not null,
  lifted_at  timestamptz,
  primary key (tenant_id, id)
);
create unique index ban_in_force on ban (tenant_id, principal) where lifted_at is null;

create table approval (
  tenant_id uuid not null,
  id        uuid not null, -- the version's
  reviewer  text not null,
  human     boolean not null,
  reason    bytea,
  primary key (tenant_id, id, reviewer),
  foreign key (tenant_id, id) references memory_version (tenant_id, id)
);

-- A ratified edge is its proposal. The ends are versions for a claim edge, and otherwise workareas.
create table proposal (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  kind       text not null check (kind in ('transition', 'claim_edge', 'workarea_edge')),
  state      text not null check (state in ('pending', 'ratified', 'declined')),
  proposer   text not null,
  from_id    uuid not null,
  to_id      uuid not null, -- the same as from_id for a transition
  to_status  text,
  words      bytea not null, -- empty once erased
  decided_by text,
  primary key (tenant_id, id)
);
create index proposal_position on proposal (tenant_id, position) where position is not null;
create index proposal_from on proposal (tenant_id, from_id) where from_id is not null;
create index proposal_to on proposal (tenant_id, to_id) where to_id is not null;

-- One upload. Equal bytes are not shared between uploads, or one principal could learn what another holds.
create table attachment (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  owner      text not null,
  digest     text collate "C" not null, -- a keyed digest of the bytes' SHA-256
  size_bytes bigint not null,
  details    bytea not null,
  complete   boolean not null,
  expires_at timestamptz, -- null once a memory cites it
  primary key (tenant_id, id)
);
create index attachment_digest on attachment (tenant_id, digest) where digest is not null;
create index attachment_expiry on attachment (tenant_id, expires_at) where expires_at is not null;

create table attachment_chunk (
  tenant_id  uuid not null,
  id         uuid not null, -- the attachment's
  part       integer not null,
  number     integer not null,
  size_bytes integer not null,
  ends_part  boolean not null,
  bytes      bytea not null,
  primary key (tenant_id, id, part, number),
  foreign key (tenant_id, id) references attachment (tenant_id, id) on delete cascade
);
alter table attachment_chunk alter bytes set storage external;

create table memory_attachment (
  tenant_id     uuid not null,
  version_id    uuid not null,
  attachment_id uuid not null,
  primary key (tenant_id, version_id, attachment_id),
  foreign key (tenant_id, version_id) references memory_version (tenant_id, id) deferrable initially deferred,
  foreign key (tenant_id, attachment_id) references attachment (tenant_id, id) on delete cascade
);
create index memory_attachment_reverse on memory_attachment (tenant_id, attachment_id) where attachment_id is not null;

-- An export pins a moment by ids alone. Text is read when the bundle is fetched, so no copy outlives an erasure.
create table export (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  kind       text not null check (kind in ('chain', 'evidence', 'memories')),
  state      text not null check (state in ('running', 'done', 'failed')),
  scope      uuid not null, -- a workarea
  head_seq   bigint not null,
  memories   bigint not null,
  primary key (tenant_id, id)
);

create table export_item (
  tenant_id   uuid not null,
  export_id   uuid not null,
  position    bigint not null,
  version_id  uuid not null,
  workarea_id uuid not null,
  state       text not null,
  version     integer,
  primary key (tenant_id, export_id, position),
  foreign key (tenant_id, export_id) references export (tenant_id, id) on delete cascade
);

create table tenant_settings (
  tenant_id uuid not null,
  id        uuid not null, -- the tenant's
  settings  bytea not null,
  primary key (tenant_id, id)
);

-- How far the webhook has followed the journal, and the notice that it is trying to deliver.
create table webhook (
  tenant_id       uuid not null,
  id              uuid not null, -- the tenant's
  waiting_seq     bigint not null,
  overdue_seq     bigint not null,
  notice          text, -- JSON, of ids and counts
  attempts        integer not null,
  next_attempt_at timestamptz not null,
  last_failure    text,
  primary key (tenant_id, id)
);

call confine_to_tenant(
  'remark', 'ban', 'approval', 'proposal', 'attachment', 'attachment_chunk', 'memory_attachment', 'export',
  'export_item', 'tenant_settings', 'webhook');
