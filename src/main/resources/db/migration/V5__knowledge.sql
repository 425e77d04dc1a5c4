create table simulation (
  tenant_id  uuid not null,
  id         uuid not null,
  position   bigint not null,
  created_at timestamptz not null,
  creator    text not null,
  label      bytea not null,
  ended_at   timestamptz,
  primary key (tenant_id, id)
);

create table simulation_audience (
  tenant_id     uuid not null,
  key_id        uuid not null,
  simulation_id uuid not null,
  primary key (tenant_id, key_id, simulation_id),
  foreign key (tenant_id, simulation_id) references simulation (tenant_id, id) deferrable initially deferred
);
create index simulation_members on simulation_audience (tenant_id, simulation_id) where simulation_id is not null;

-- A row outlives its workarea, so that a prefix never comes to mean something else.
create table vocabulary (
  tenant_id  uuid not null,
  id         uuid not null, -- its workarea's
  position   bigint not null,
  created_at timestamptz not null,
  prefix     text not null,
  primary key (tenant_id, id)
);
create unique index vocabulary_prefix on vocabulary (tenant_id, lower(prefix)) where prefix is not null;

-- From a version to a term, which is named by the claim digest of its id.
create table term_link (
  tenant_id  uuid not null,
  version_id uuid not null,
  relation   text not null check (relation in ('cites', 'is_a', 'replaced_by', 'maps')),
  target     text collate "C" not null,
  primary key (tenant_id, version_id, relation, target),
  foreign key (tenant_id, version_id) references memory_version (tenant_id, id) deferrable initially deferred
);
create index term_link_reverse on term_link (tenant_id, target) where relation <> 'cites' and target is not null;

create table release_pin (
  tenant_id  uuid not null,
  release_id uuid not null,
  version_id uuid not null,
  primary key (tenant_id, release_id, version_id)
);

-- One import. Once it is sealed, its manifest is the version that has the same id.
create table dataset (
  tenant_id   uuid not null,
  id          uuid not null,
  position    bigint not null,
  created_at  timestamptz not null,
  workarea_id uuid not null,
  author      text not null,
  series      text collate "C" not null, -- a keyed digest of the workarea and the source's name
  stage       text not null check (stage in ('open', 'embedding', 'submitted', 'unchanged', 'refused', 'withdrawn')),
  details     bytea not null, -- empty once erased
  counts      text not null, -- JSON
  digest      text not null,
  embedded_to bigint not null, -- the position of the last row that has its vectors
  primary key (tenant_id, id)
);
create index dataset_series on dataset (tenant_id, series) where series is not null;
create index dataset_embedding on dataset (tenant_id, position) where stage = 'embedding';

create table dataset_workarea (
  tenant_id   uuid not null,
  dataset_id  uuid not null,
  workarea_id uuid not null,
  primary key (tenant_id, dataset_id, workarea_id)
);

-- The keys of the rows that an open import found unchanged, and so did not store.
create table dataset_key (
  tenant_id  uuid not null,
  dataset_id uuid not null,
  row_key    text collate "C" not null,
  primary key (tenant_id, dataset_id, row_key)
);

call confine_to_tenant(
  'simulation', 'simulation_audience', 'vocabulary', 'term_link', 'release_pin', 'dataset', 'dataset_workarea', 'dataset_key');
