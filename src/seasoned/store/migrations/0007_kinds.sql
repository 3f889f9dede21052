-- Storage format 3: kinds and lessons are stored, and an episode is computed from them.
-- The tables named old_… are read by the conversion that follows the migrations, which drops them.
ALTER TABLE record RENAME TO old_record;
ALTER TABLE lessons RENAME TO old_lessons;
ALTER TABLE episodes RENAME TO old_episodes;
DROP TABLE vector_uses, kinds, pieces, lookup_keys, weekly_outcomes;
TRUNCATE vectors;  -- They now have a byte for each number.

ALTER TABLE agents RENAME live TO live_kinds;
ALTER TABLE agents RENAME lessons TO live_lessons;
ALTER TABLE agents ADD entries bigint NOT NULL DEFAULT 0;

-- A regrade's report now holds the revision of each of its lessons.
ALTER TABLE jobs DROP versions;

CREATE TABLE record (
    agent_id bigint NOT NULL,
    seq bigint GENERATED ALWAYS AS IDENTITY,
    tenant text NOT NULL,
    withdrawn boolean NOT NULL DEFAULT false,  -- by a later entry
    links uuid[],                              -- its subjects, its ticket, and the work it is about
    entry jsonb NOT NULL,
    what text GENERATED ALWAYS AS (entry ->> 'what') STORED,
    episode uuid GENERATED ALWAYS AS (nullif(entry ->> 'episode', '')::uuid) STORED,
    lesson_id uuid GENERATED ALWAYS AS ((entry ->> 'lesson_id')::uuid) STORED,
    event uuid GENERATED ALWAYS AS (coalesce(entry -> 'by' ->> 'event', entry ->> 'event')::uuid) STORED,
    CONSTRAINT record_key PRIMARY KEY (agent_id, seq)
);
CREATE INDEX record_of_episode ON record (agent_id, episode, seq) WHERE lesson_id IS NULL;
CREATE INDEX record_of_lesson ON record (agent_id, lesson_id, seq) WHERE lesson_id IS NOT NULL;
CREATE INDEX record_of_event ON record (event) WHERE event IS NOT NULL;
CREATE INDEX record_taught ON record (tenant, seq) WHERE what = 'taught';
CREATE INDEX record_setbacks ON record (agent_id, seq)
    WHERE what = 'taught' AND entry ->> 'outcome' <> 'worked' AND entry ->> 'source' <> 'decision';
CREATE INDEX record_notes ON record (agent_id) WHERE entry ? 'note' AND what <> 'archived';
CREATE INDEX record_links ON record USING gin (links) WITH (gin_pending_list_limit = 128)
    WHERE links IS NOT NULL;

-- The tables from here to `weekly_outcomes` are derived from the record. A `state` leaves out
-- the fields that have their defaults.
CREATE TABLE kinds (
    agent_id bigint NOT NULL REFERENCES agents ON DELETE CASCADE,
    id text NOT NULL,
    source text NOT NULL,
    name text NOT NULL,
    outcome text NOT NULL,
    listed boolean NOT NULL,            -- work is counted on it, so it is an episode
    live boolean NOT NULL,
    runs bigint NOT NULL,
    worked bigint NOT NULL,
    confirmed boolean NOT NULL,         -- it holds a live lesson that is
    merged_into text,
    last_seen timestamptz NOT NULL,
    judged integer NOT NULL,            -- lessons that a judge has opened
    tidied integer NOT NULL,            -- how many it had when it was last tidied
    version bigint NOT NULL,
    texts text NOT NULL,                -- a digest of what recall matches it by
    embedded text NOT NULL,             -- the embedder that has given those texts vectors
    state jsonb NOT NULL,
    CONSTRAINT kinds_key PRIMARY KEY (agent_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX kinds_changed ON kinds (agent_id, version);
CREATE INDEX kinds_embedded ON kinds (embedded);
CREATE INDEX kinds_untidy ON kinds (agent_id) WHERE judged - tidied >= 20;

-- Every row is updated at least once, when it is embedded. If the new version fits on the same page,
-- the write-ahead log takes only the difference.
CREATE TABLE lessons (
    agent_id bigint NOT NULL REFERENCES agents ON DELETE CASCADE,
    id text NOT NULL,
    source text NOT NULL,
    kinds text[] NOT NULL,              -- its own first
    episode text NOT NULL,              -- the id of its own kind
    review text NOT NULL,
    held text,
    listed boolean NOT NULL,            -- neither merged nor empty
    current boolean NOT NULL,           -- live or held
    rank smallint NOT NULL,             -- this and `followed` give the order of archiving
    followed bigint NOT NULL,
    contradicted boolean NOT NULL,
    runs bigint NOT NULL,               -- that it was given to since a person last confirmed it
    worked bigint NOT NULL,             -- of those
    merged_into text,
    last_seen timestamptz NOT NULL,
    version bigint NOT NULL,
    texts text NOT NULL,
    embedded text NOT NULL,
    state jsonb NOT NULL,
    CONSTRAINT lessons_key PRIMARY KEY (agent_id, id)
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX lessons_changed ON lessons (agent_id, version);
CREATE INDEX lessons_of_kind ON lessons (agent_id, current, episode, last_seen);
CREATE INDEX lessons_of_other_kinds ON lessons (agent_id) WHERE cardinality(kinds) > 1;
CREATE INDEX lessons_merged ON lessons (agent_id, merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX lessons_embedded ON lessons (embedded);

-- How filing finds a kind or a lesson, under the digest of a key.
CREATE TABLE lookup_keys (
    agent_id bigint NOT NULL,
    key uuid NOT NULL,
    id text NOT NULL,
    PRIMARY KEY (agent_id, key, id)
);

CREATE TABLE work_items (
    agent_id bigint NOT NULL,
    key uuid NOT NULL,
    state jsonb NOT NULL,
    PRIMARY KEY (agent_id, key)
);

-- Pieces of work by UTC week, so that a track record does not read them all.
CREATE TABLE weekly_outcomes (
    agent_id bigint NOT NULL REFERENCES agents ON DELETE CASCADE,
    week date NOT NULL,
    kind text NOT NULL,
    version text NOT NULL,              -- the agent's own, or empty
    outcome text NOT NULL,
    pieces integer NOT NULL,
    PRIMARY KEY (agent_id, week, kind, version, outcome)
) WITH (fillfactor = 70);

CREATE TABLE vector_uses (
    agent_id bigint NOT NULL,
    digest uuid NOT NULL,
    kind text,
    lesson text,
    CHECK ((kind IS NULL) <> (lesson IS NULL)),
    FOREIGN KEY (agent_id, digest) REFERENCES vectors ON DELETE CASCADE,
    FOREIGN KEY (agent_id, kind) REFERENCES kinds ON DELETE CASCADE,
    FOREIGN KEY (agent_id, lesson) REFERENCES lessons ON DELETE CASCADE
);
CREATE INDEX ON vector_uses (agent_id, digest);
CREATE UNIQUE INDEX ON vector_uses (agent_id, kind, digest) WHERE kind IS NOT NULL;
CREATE UNIQUE INDEX ON vector_uses (agent_id, lesson, digest) WHERE lesson IS NOT NULL;
CREATE TRIGGER delete_unused_vector AFTER DELETE ON vector_uses
FOR EACH ROW EXECUTE FUNCTION delete_unused_vector();

-- No query is planned by these, and their samples would be written at each analysis.
ALTER TABLE record ALTER entry SET STATISTICS 0;
ALTER TABLE kinds ALTER state SET STATISTICS 0;
ALTER TABLE lessons ALTER state SET STATISTICS 0;
ALTER TABLE work_items ALTER state SET STATISTICS 0;
ALTER TABLE vectors ALTER vector SET STATISTICS 0;

-- An order to forget reaches a person's events in any state, and all others on their tickets.
ALTER TABLE events ADD subject uuid;
CREATE INDEX events_of_subject ON events (subject) WHERE subject IS NOT NULL;
DROP INDEX events_agent_id_ticket_idx1;
CREATE INDEX events_of_ticket ON events (ticket) WHERE ticket IS NOT NULL;

-- A key is a subject, a ticket or an event. Until its stored text is gone, `due` says when a
-- worker takes the order over, and `by` who gave it.
ALTER TABLE forgotten ADD due timestamptz, ADD "by" text,
    DROP CONSTRAINT forgotten_pkey, ADD PRIMARY KEY (key, tenant);
CREATE INDEX forgotten_due ON forgotten (due) WHERE due IS NOT NULL;

-- A subject's hash includes its tenant. Empty where an export did not name that.
ALTER TABLE imported_salts ADD tenant text NOT NULL DEFAULT '',
    DROP CONSTRAINT imported_salts_pkey, ADD PRIMARY KEY (agent_id, salt, tenant);

-- Under its new name, a worker of an earlier release cannot defer: it waits, and loses nothing.
ALTER TABLE deferred RENAME lane TO queue;

-- A replay that is resumed takes up its verdicts in the order in which they were planned.
ALTER TABLE plan_items ADD seq bigint GENERATED ALWAYS AS IDENTITY;

ALTER TABLE spend ADD cached_tokens bigint NOT NULL DEFAULT 0;
