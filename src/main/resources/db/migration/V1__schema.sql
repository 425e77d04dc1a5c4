-- A bytea column holds an envelope (see Sealer) unless it says otherwise. Key rotation finds such columns in the
-- catalogue, and needs their table's key to start with (tenant_id, id). Digests and hashes are hex.
-- A position is the number of the journal event that created the row.
-- Every index starts with the tenant, so until a table is analysed they all look equally good to the planner. The
-- predicate "is not null" excludes no row: it keeps an index from queries that do not search by that column.
-- Under row security, only a plain column or parameter can be the key of an index lookup. Work out any other key first.

create table tenant_key (
  tenant_id  uuid primary key,
  material   bytea not null, -- sealed by the master key
  generation integer not null default 0, -- moves on when the keys change, so that nodes load them again
  rotated_at timestamptz, -- set while records are being wrapped again
  leased_until timestamptz, -- until when one node does that alone
  public_key bytea not null -- X.509, not sealed
);

create table journal_head (
  tenant_id uuid primary key,
  seq       bigint not null,
  hash      text not null,
  tallies   text not null -- JSON
) with (fillfactor = 50);

create table journal_entry (
  tenant_id uuid not null,
  seq       bigint not null,
  entry     text not null,
  hash      text not null, -- SHA-256 of the hash before it, in hex, followed by the entry
  -- The rest repeats the entry for SQL's sake, with the actor's name for its digest. The hash does not cover it.
  type      text not null,
  subject   uuid not null,
  actor     text not null,
  happened_at timestamptz not null,
  primary key (tenant_id, seq)
);
create index journal_subject on journal_entry (tenant_id, subject)
  where type <> 'memory.held' and type not like 'dataset.%' and subject is not null;
create index journal_verdicts on journal_entry (tenant_id, happened_at)
  where type in ('memory.promoted', 'memory.rejected') and happened_at is not null;

create table journal_checkpoint (
  tenant_id uuid not null,
  seq       bigint not null,
  hash      text not null,
  signature bytea not null, -- Ed25519, not sealed
  signed_at timestamptz not null default now(),
  primary key (tenant_id, seq)
);

-- Its rows belong to the system tenant, whose id is the nil UUID.
create table tenant_directory (
  tenant_id        uuid not null,
  id               uuid not null,
  position         bigint not null,
  created_at       timestamptz not null,
  name             text not null,
  root_workarea_id uuid not null,
  primary key (tenant_id, id)
);
create index tenant_directory_position on tenant_directory (tenant_id, position) where position is not null;

create table workarea (
  tenant_id   uuid not null,
  id          uuid not null,
  position    bigint not null,
  created_at  timestamptz not null,
  path        text collate "C" not null, -- the ids from the root down, each followed by a slash
  parent_id   uuid generated always as (nullif(split_part(path, '/', -3), '')::uuid) stored,
  name_digest text collate "C" not null,
  name        bytea not null, -- empty once erased
  status      text not null check (status in ('development', 'committed', 'validated')),
  erased      boolean not null default false,
  own_policy  text not null, -- JSON: what is set here
  -- The policy in force, which is worked out again for a subtree whenever it could change.
  approvals           integer not null,
  non_human_reviewers boolean not null,
  held_expiry_seconds integer not null,
  is_private          boolean not null,
  shared_down         boolean not null,
  vocabulary_mode     text not null check (vocabulary_mode in ('off', 'annotate', 'require')),
  -- Lets a walk of a subtree pass over any number of private workareas at no cost.
  open_path   text collate "C" generated always as (case when not is_private and not erased then path end) stored,
  primary key (tenant_id, id),
  foreign key (tenant_id, parent_id) references workarea (tenant_id, id)
);
create unique index workarea_name on workarea (tenant_id, parent_id, name_digest) where parent_id is not null;
create index workarea_path on workarea (tenant_id, path) where path is not null;
create index workarea_open_path on workarea (tenant_id, open_path) where open_path is not null;
create index workarea_open_position on workarea (tenant_id, position) where not is_private and position is not null;
create index workarea_children on workarea (tenant_id, parent_id, is_private, position) where parent_id is not null and position is not null;
create index workarea_position on workarea (tenant_id, position) where position is not null;

create table api_key (
  tenant_id         uuid not null,
  id                uuid not null,
  position          bigint not null,
  created_at        timestamptz not null,
  -- The two indexes that tenant_id does not lead: a token does not say whose it is.
  token_hash        text collate "C" not null unique,
  old_token_hash    text collate "C" unique, -- the token before the last rotation
  old_token_until   timestamptz,
  principal         text not null,
  issuance          text not null, -- JSON: what never changes
  standing          text not null, -- JSON: grants, denials and expiry
  revoked_at        timestamptz,
  primary key (tenant_id, id)
);
create index api_key_principal on api_key (tenant_id, principal) where principal is not null;
create index api_key_position on api_key (tenant_id, position) where position is not null;

create table receipt (
  tenant_id      uuid not null,
  id             uuid not null, -- a keyed digest of the credential and its idempotency key
  request_digest text not null, -- the operation, a colon, and unless something that it cites was erased, a digest
  cites          text not null, -- the ids in the answer, separated by spaces
  sealed         bytea not null,
  expires_at     timestamptz not null,
  primary key (tenant_id, id)
);
create index receipt_expiry on receipt (tenant_id, expires_at) where expires_at is not null;

create table memory_version (
  tenant_id    uuid not null,
  id           uuid not null,
  position     bigint not null, -- 1,024 times the event's number, plus its place among the rows of one event
  created_at   timestamptz not null,
  changed_seq  bigint not null, -- an event of the transaction that last changed the row; search indexes follow it
  workarea_id  uuid not null,
  claim_digest text collate "C" not null,
  kind         text not null check (kind in ('memory', 'derived_fact', 'steering', 'term', 'mapping', 'release', 'dataset')),
  state        text not null
    check (state in ('staged', 'held', 'promoted', 'superseded', 'demoted', 'rejected', 'expired', 'withdrawn', 'erased')),
  held_since   timestamptz not null,
  needs_human  boolean not null,
  version      integer, -- given at promotion, so it also marks a version as once approved
  author       text not null,
  editor       text, -- a triager who changed the author's words, and so is an author too
  withheld     boolean not null, -- another submitted it in the author's name, so the author does not recall it while it is held
  supersedes   text, -- an id; EclipseLink cannot bind a null uuid
  retires      boolean not null,
  upstream     text not null, -- one a line, the other authors in its lineage; approvals since may have removed some
  occurred_at  timestamptz not null,
  content      bytea not null, -- empty once erased
  fingerprint  text not null,
  reason       bytea,
  simulation_id text,
  -- For a row of an import. Erasure keeps its key, so that importing again does not bring it back.
  dataset_id   text,
  row_key      text collate "C",
  row_digest   text,
  sampled      boolean not null default false,
  primary key (tenant_id, id),
  foreign key (tenant_id, workarea_id) references workarea (tenant_id, id)
);
alter table memory_version alter content set storage external; -- ciphertext does not compress
create unique index memory_tip on memory_version (tenant_id, workarea_id, claim_digest)
  where state = 'promoted' and not retires and simulation_id is null and claim_digest is not null;
create unique index memory_overlay on memory_version (tenant_id, simulation_id, workarea_id, claim_digest)
  where state = 'promoted' and simulation_id is not null;
create index memory_simulation on memory_version (tenant_id, simulation_id) where simulation_id is not null;
create index memory_dataset on memory_version (tenant_id, dataset_id, position) where dataset_id is not null;
create index memory_row on memory_version (tenant_id, row_key) where row_key is not null;
create index memory_claim on memory_version (tenant_id, workarea_id, claim_digest, version) where claim_digest is not null;
-- The columns after the position let a list pass over what its filters exclude without reading the rows.
create index memory_workarea on memory_version (tenant_id, workarea_id, position, occurred_at, state, kind, author)
  where position is not null;
create index memory_changed on memory_version (tenant_id, changed_seq, position)
  where state <> 'staged' and changed_seq is not null;
create index memory_held on memory_version (tenant_id, workarea_id, position)
  where state = 'held' and position is not null;

-- Content can be destroyed, or have its key wrapped again, and nothing else.
create function keep_content() returns trigger language plpgsql as $$
begin
  if octet_length(new.content) > 0 and substring(new.content from 42) <> substring(old.content from 42) then
    raise insufficient_privilege using message = 'a version''s content cannot be rewritten';
  end if;
  return new;
end $$;
create trigger keep_content before update of content on memory_version for each row execute function keep_content();

create table memory_tag (
  tenant_id  uuid not null,
  tag_digest text collate "C" not null,
  version_id uuid not null,
  primary key (tenant_id, version_id, tag_digest),
  foreign key (tenant_id, version_id) references memory_version (tenant_id, id) deferrable initially deferred
);

create index memory_tagged on memory_tag (tenant_id, tag_digest) where tag_digest is not null;

-- What a version cites, the held version that it revises, and its claim edges.
create table memory_source (
  tenant_id  uuid not null,
  version_id uuid not null,
  source_id  uuid not null,
  link       text not null, -- derives_from, revises, or the id of a ratified proposal
  primary key (tenant_id, version_id, source_id, link),
  foreign key (tenant_id, version_id) references memory_version (tenant_id, id) deferrable initially deferred,
  foreign key (tenant_id, source_id) references memory_version (tenant_id, id) deferrable initially deferred
);

create index memory_source_reverse on memory_source (tenant_id, source_id) where source_id is not null;

create table memory_vector (
  tenant_id uuid not null,
  id        uuid not null,
  model     text not null,
  vectors   bytea not null,
  primary key (tenant_id, id, model),
  foreign key (tenant_id, id) references memory_version (tenant_id, id)
);
alter table memory_vector alter vectors set storage external;

create table serve (
  tenant_id   uuid not null,
  id          uuid not null,
  version_id  uuid not null,
  reviewer    text not null,
  fingerprint text not null,
  expires_at  timestamptz not null,
  primary key (tenant_id, id),
  unique (tenant_id, version_id),
  foreign key (tenant_id, version_id) references memory_version (tenant_id, id)
);

create procedure confine_to_tenant(variadic tables text[]) language plpgsql as $$
declare
  guarded text;
begin
  foreach guarded in array tables loop
    execute format('alter table %I enable row level security, force row level security', guarded);
    execute format(
      $policy$create policy own_tenant on %I using (tenant_id = nullif(current_setting('app.tenant', true), '')::uuid)$policy$,
      guarded);
  end loop;
end $$;

call confine_to_tenant(
  'tenant_key', 'journal_head', 'journal_entry', 'journal_checkpoint', 'tenant_directory', 'workarea', 'api_key',
  'receipt', 'memory_version', 'memory_tag', 'memory_source', 'memory_vector', 'serve');

-- Authentication comes before the tenant is known. Whoever has a token may read that key's row, and no other.
create policy own_token on api_key for select
  using (current_setting('app.token_hash', true) in (token_hash, old_token_hash));

create function key_by_token_hash(presented text) returns setof api_key language plpgsql rows 1
set enable_seqscan = off as $$
begin
  perform set_config('app.token_hash', presented, true);
  return query select * from api_key where token_hash = presented;
  if not found then
    return query select * from api_key where old_token_hash = presented;
  end if;
end $$;

-- Rule 2: whether the principal wrote the version, or a never-approved version that it derives from.
-- The walk stops at an approved version, so that a small team does not run out of reviewers.
create function wrote_lineage(tenant uuid, artifact uuid, principal text) returns boolean language plpgsql stable as $$
begin
  return exists (
    with recursive lineage (id, author, editor) as (
      select v.id, v.author, v.editor from memory_version v where v.tenant_id = tenant and v.id = artifact
      union
      select v.id, v.author, v.editor
      from lineage l,
        lateral (select source_id from memory_source where tenant_id = tenant and version_id = l.id offset 0) s,
        lateral (select * from memory_version where tenant_id = tenant and id = s.source_id limit 1) v
      where v.version is null and (v.author = principal or principal = any(string_to_array(v.upstream, chr(10))))
    )
    select from lineage where principal in (author, editor));
end $$;
