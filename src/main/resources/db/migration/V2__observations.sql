-- Captures, relayed verdicts, people's own (judgements), drafts, and links to corrections. Each is a part of one
-- principal's observation.
create table observation_record (
  tenant_id          uuid not null,
  id                 uuid not null, -- for a capture or a draft, a keyed digest of its identity
  position           bigint not null,
  created_at         timestamptz not null,
  principal          text not null, -- whose observation it is
  author             text not null, -- that principal, or a triager
  observation_digest text collate "C" not null,
  audience           text collate "C" not null, -- the workarea whose reviewers it is for, or empty
  kind               text not null check (kind in ('capture', 'verdict', 'judgement', 'draft', 'correction')),
  lookup             text collate "C", -- for a draft, a keyed digest of OMK's id alone
  content            bytea not null,
  cites              text not null, -- the ids of the workarea and memories that it names, separated by spaces
  primary key (tenant_id, id)
);
create index observation_parts on observation_record (tenant_id, observation_digest, position)
  where observation_digest is not null;
create index observation_drafts on observation_record (tenant_id, position) where kind = 'draft' and position is not null;
create index observation_lookup on observation_record (tenant_id, lookup) where lookup is not null;

-- The records of an observation that have one audience.
create table report (
  tenant_id          uuid not null,
  id                 uuid not null, -- a keyed digest of the next two
  observation_digest text collate "C" not null,
  audience           text collate "C" not null,
  workarea_id        uuid generated always as (nullif(audience, '')::uuid) stored,
  position           bigint not null,
  created_at         timestamptz not null,
  reporter           text not null,
  lookup             text collate "C" not null, -- a keyed digest of OMK's id alone
  skill_digest       text collate "C" not null,
  occurrences        integer not null,
  state              text not null check (state in ('open', 'needs_more_context', 'real_issue', 'not_issue')),
  meaning            bytea, -- the vector of its feedback, once an inbox has needed it
  meaning_model      text,
  primary key (tenant_id, id)
);
create unique index report_parts on report (tenant_id, observation_digest, audience) where observation_digest is not null;
create index report_position on report (tenant_id, position) where position is not null;
create index report_open on report (tenant_id, position) where state = 'open' and position is not null;
create index report_lookup on report (tenant_id, lookup) where lookup is not null;

create table sample (
  tenant_id   uuid not null,
  id          uuid not null,
  position    bigint not null,
  created_at  timestamptz not null,
  workarea_id uuid not null,
  name_digest text collate "C" not null,
  author      text not null, -- who accepted it
  draft_id    text collate "C",
  is_check    boolean not null,
  content     bytea not null,
  cites       text not null, -- the ids of its workarea and of the versions that it names, separated by spaces
  primary key (tenant_id, id),
  foreign key (tenant_id, workarea_id) references workarea (tenant_id, id)
);
create unique index sample_name on sample (tenant_id, workarea_id, name_digest) where name_digest is not null;
create unique index sample_draft on sample (tenant_id, draft_id) where draft_id is not null;
create index sample_position on sample (tenant_id, position) where position is not null;

call confine_to_tenant('observation_record', 'report', 'sample');
