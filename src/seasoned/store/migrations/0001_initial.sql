-- Event and ticket ids are stored only as hashes keyed with this salt.
CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    salt bytea NOT NULL
);
INSERT INTO installation (salt)
VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- A former name stays reserved for the agent that had it, in every tenant.
CREATE TABLE former_names (
    former text PRIMARY KEY,
    name text NOT NULL
);
CREATE INDEX ON former_names (name);

-- The row is the agent's lock. `version` rises with every change to its episodes.
CREATE TABLE agents (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant text NOT NULL,
    name text NOT NULL,
    live integer NOT NULL DEFAULT 0,
    version bigint NOT NULL DEFAULT 0,
    UNIQUE (tenant, name)
) WITH (fillfactor = 70);

-- One state for each event. An unreadable message is keyed by its position, and has no tenant.
CREATE TABLE events (
    key uuid PRIMARY KEY,
    type text NOT NULL,
    tenant text,
    agent_id bigint,
    state text NOT NULL CHECK (state IN ('filed', 'skipped', 'deferred', 'failed')),
    reason text,
    cause text,
    topic text,
    partition integer,
    "offset" bigint,
    time timestamptz NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    ticket uuid,
    status text,
    held_out boolean
);
CREATE INDEX ON events (tenant, state, at);
CREATE INDEX ON events (agent_id, ticket) WHERE held_out IS NOT NULL;

-- A lane is one agent's events for one model: a lane that is stuck holds up no other.
CREATE TABLE deferred (
    key uuid PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    lane uuid NOT NULL,
    model text,
    since timestamptz NOT NULL DEFAULT now(),
    retry_at timestamptz NOT NULL,
    attempts integer NOT NULL DEFAULT 1,
    payload text NOT NULL
);
CREATE INDEX ON deferred (lane, retry_at);
CREATE INDEX ON deferred (since);

CREATE TABLE record (
    agent_id bigint NOT NULL,
    seq bigint GENERATED ALWAYS AS IDENTITY,
    tenant text NOT NULL,
    entry jsonb NOT NULL,
    what text GENERATED ALWAYS AS (entry ->> 'what') STORED,
    episode text GENERATED ALWAYS AS (entry ->> 'episode') STORED,
    event uuid GENERATED ALWAYS AS ((entry ->> 'event')::uuid) STORED,
    PRIMARY KEY (agent_id, seq)
);
CREATE INDEX ON record (agent_id, episode, seq);
CREATE INDEX ON record (tenant, seq) WHERE what = 'filed';
CREATE INDEX ON record (event) WHERE what = 'superseded';
-- Only a replay, which withdraws the verdict before it, gives an event a further generation.
CREATE UNIQUE INDEX one_current_verdict_an_event
    ON record (event, agent_id, (entry ->> 'source'), (entry ->> 'generation'))
    WHERE what = 'filed';

-- The next three tables are derived from the record.
CREATE TABLE episodes (
    agent_id bigint NOT NULL,
    id text NOT NULL,
    tenant text NOT NULL,
    source text NOT NULL,
    review text NOT NULL,
    outcome text NOT NULL,
    live boolean NOT NULL,
    vacant boolean NOT NULL,
    urgency smallint,
    merged_into text,
    last_seen timestamptz NOT NULL,
    version bigint NOT NULL,
    texts text NOT NULL,                -- a digest of what recall matches it by
    embedded text NOT NULL DEFAULT '',  -- the embedder that has given those texts vectors
    state jsonb NOT NULL,
    PRIMARY KEY (agent_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX ON episodes (agent_id, version);
CREATE INDEX ON episodes (agent_id, (review = 'confirmed'), last_seen, id COLLATE "C") WHERE live;
CREATE INDEX ON episodes (tenant, urgency, last_seen DESC) WHERE urgency IS NOT NULL;
CREATE INDEX ON episodes (agent_id, merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX ON episodes (agent_id, last_seen) WHERE review = 'retired';
CREATE INDEX ON episodes (embedded) WHERE merged_into IS NULL;

CREATE TABLE episode_keys (
    agent_id bigint NOT NULL,
    key text NOT NULL,
    episode text NOT NULL,
    PRIMARY KEY (agent_id, key, episode)
);
CREATE UNIQUE INDEX one_open_work_episode_a_kind
    ON episode_keys (agent_id, key) WHERE key LIKE 'open:%';

CREATE TABLE pieces (
    agent_id bigint NOT NULL,
    key uuid NOT NULL,
    piece jsonb NOT NULL,
    PRIMARY KEY (agent_id, key)
);

-- One float16 row in `data` for each digest of a text.
CREATE TABLE vectors (
    agent_id bigint NOT NULL,
    episode text NOT NULL,
    embedder text NOT NULL,
    digests text[] NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (agent_id, episode),
    FOREIGN KEY (agent_id, episode) REFERENCES episodes ON DELETE CASCADE
);
ALTER TABLE vectors ALTER data SET STORAGE EXTERNAL;

-- Work that one process at a time should do. No count depends on a lease.
CREATE UNLOGGED TABLE leases (
    name uuid PRIMARY KEY,
    holder uuid NOT NULL,
    until timestamptz NOT NULL
);

CREATE TABLE spend (
    tenant text NOT NULL,
    day date NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    calls bigint NOT NULL,
    prompt_tokens bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    PRIMARY KEY (tenant, day, agent, model)
);
CREATE TABLE daily_tokens (
    tenant text NOT NULL,
    day date NOT NULL,
    tokens bigint NOT NULL,
    PRIMARY KEY (tenant, day)
);

CREATE TABLE tokens (
    id text PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('owner', 'operator', 'agent')),
    tenant text CHECK ((tenant IS NULL) = (role = 'owner')),
    agent text CHECK ((agent IS NOT NULL) = (role = 'agent')),
    digest bytea NOT NULL,
    created timestamptz NOT NULL DEFAULT now(),
    revoked timestamptz
);
CREATE UNIQUE INDEX one_token_a_name ON tokens (name) WHERE revoked IS NULL;

-- An empty agent pauses the whole tenant.
CREATE TABLE pauses (
    tenant text NOT NULL,
    agent text NOT NULL,
    PRIMARY KEY (tenant, agent)
);

-- Salted fingerprints: the redacted text itself is never stored.
CREATE TABLE redactions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fingerprint jsonb NOT NULL
);

CREATE TABLE erasures (
    tenant text PRIMARY KEY,
    at timestamptz NOT NULL
);

CREATE TABLE audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    action text NOT NULL,
    "by" text NOT NULL,
    detail jsonb NOT NULL
);

CREATE TABLE plans (
    id text PRIMARY KEY,
    created timestamptz NOT NULL DEFAULT now(),
    state text NOT NULL CHECK (state IN ('judging', 'ready', 'applied')),
    options jsonb NOT NULL,
    ends jsonb NOT NULL
);
CREATE TABLE plan_items (
    plan text NOT NULL REFERENCES plans ON DELETE CASCADE,
    key uuid NOT NULL,
    tenant text NOT NULL,
    agent text NOT NULL,
    source text NOT NULL,
    item jsonb NOT NULL,
    PRIMARY KEY (plan, key, source)
);
CREATE INDEX ON plan_items (plan, tenant, agent);

CREATE TABLE jobs (
    id text PRIMARY KEY,
    state text NOT NULL CHECK (state IN ('running', 'done', 'failed')),
    touched timestamptz NOT NULL DEFAULT now(),
    report jsonb,
    error text
);
