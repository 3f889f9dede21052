-- The LATERAL joins end in LIMIT or OFFSET to stay index look-ups, whatever the statistics say.

-- name: load
-- Kinds and lessons by id ($1, $2) and by lookup key ($3, $4), each lesson with its kind, and
-- pieces of work ($5, $6).
WITH wanted AS (
    SELECT * FROM unnest($1::bigint[], $2::text[]) AS w(agent_id, id)
    UNION
    SELECT w.agent_id, k.id FROM unnest($3::bigint[], $4::uuid[]) AS w(agent_id, key),
    LATERAL (SELECT id FROM lookup_keys WHERE agent_id = w.agent_id AND key = w.key OFFSET 0) k
), found AS (
    SELECT l.* FROM wanted w, LATERAL (
        SELECT agent_id, id, episode, state FROM lessons WHERE agent_id = w.agent_id AND id = w.id
        LIMIT 1
    ) l
)
SELECT agent_id, 'lesson' AS sort, id, state FROM found
UNION ALL
SELECT w.agent_id, 'kind', w.id, k.state
FROM (SELECT * FROM wanted UNION SELECT agent_id, episode FROM found) w,
LATERAL (SELECT state FROM kinds WHERE agent_id = w.agent_id AND id = w.id LIMIT 1) k
UNION ALL
SELECT w.agent_id, 'item', w.key, i.state FROM unnest($5::bigint[], $6::text[]) AS w(agent_id, key),
LATERAL (SELECT state FROM work_items WHERE agent_id = w.agent_id AND key = w.key::uuid LIMIT 1) i

-- name: lowest
-- The $4 that are next to be archived: of the agent's kinds or lessons, or of those of the kind $3.
(SELECT id FROM kinds WHERE $2 = 'kinds' AND agent_id = $1 AND live
 ORDER BY confirmed, last_seen, id COLLATE "C" LIMIT $4)
UNION ALL
(SELECT id FROM lessons WHERE $2 = 'lessons' AND agent_id = $1 AND current AND held IS NULL
 ORDER BY rank, followed, last_seen, id COLLATE "C" LIMIT $4)
UNION ALL
(SELECT id FROM lessons WHERE $2 IN ('live', 'held') AND agent_id = $1 AND current AND episode = $3
   AND (held IS NULL) = ($2 = 'live')
 ORDER BY rank, followed, last_seen, id COLLATE "C" LIMIT $4)

-- name: lessons_of_kind
-- Its current ones, those that were archived with it, and the latest of the rest.
SELECT id FROM lessons WHERE agent_id = $1 AND current AND episode = $2
UNION ALL (
    SELECT id FROM lessons WHERE agent_id = $1 AND NOT current AND episode = $2
    ORDER BY state ? 'with_kind' DESC, last_seen DESC LIMIT 300
)

-- name: items_of_lessons
-- Only a merge asks this, so it reads the agent's pieces of work and needs no index.
SELECT replace(key::text, '-', '') FROM work_items
WHERE agent_id = $1 AND (state -> 'given' ?| $2 OR state -> 'followed' ?| $2 OR state -> 'votes' ?| $2)

-- name: drop_keys
DELETE FROM lookup_keys k USING unnest($1::bigint[], $2::uuid[], $3::text[]) AS w(agent_id, key, id)
WHERE (k.agent_id, k.key, k.id) = (w.agent_id, w.key, w.id)

-- name: save
WITH entries AS (
    INSERT INTO record (agent_id, tenant, links, entry)
    SELECT agent_id, tenant, links, jsonb_strip_nulls(entry)
    FROM ROWS FROM (json_to_recordset($1) AS (agent_id bigint, tenant text, links uuid[], entry jsonb))
         WITH ORDINALITY AS r(agent_id, tenant, links, entry, place)
    ORDER BY place
), kinds AS (
    INSERT INTO kinds AS k SELECT * FROM json_populate_recordset(NULL::kinds, $2)
    ON CONFLICT (agent_id, id) DO UPDATE SET
        name = excluded.name, outcome = excluded.outcome, listed = excluded.listed,
        runs = excluded.runs, worked = excluded.worked,
        live = excluded.live, confirmed = excluded.confirmed, merged_into = excluded.merged_into,
        last_seen = excluded.last_seen, judged = excluded.judged, version = excluded.version,
        state = excluded.state, texts = excluded.texts,
        embedded = CASE WHEN k.texts = excluded.texts THEN k.embedded ELSE '' END
), lessons AS (
    INSERT INTO lessons AS l SELECT * FROM json_populate_recordset(NULL::lessons, $3)
    ON CONFLICT (agent_id, id) DO UPDATE SET
        kinds = excluded.kinds, episode = excluded.episode, review = excluded.review,
        held = excluded.held, listed = excluded.listed, current = excluded.current,
        contradicted = excluded.contradicted, runs = excluded.runs, worked = excluded.worked,
        rank = excluded.rank, followed = excluded.followed, merged_into = excluded.merged_into,
        last_seen = excluded.last_seen, version = excluded.version, state = excluded.state,
        texts = excluded.texts,
        embedded = CASE WHEN l.texts = excluded.texts THEN l.embedded ELSE '' END
), keys AS (
    INSERT INTO lookup_keys SELECT * FROM json_populate_recordset(NULL::lookup_keys, $4)
), items AS (
    INSERT INTO work_items SELECT * FROM json_populate_recordset(NULL::work_items, $5)
    ON CONFLICT (agent_id, key) DO UPDATE SET state = excluded.state
), weeks AS (
    INSERT INTO weekly_outcomes AS w SELECT * FROM json_populate_recordset(NULL::weekly_outcomes, $6)
    ON CONFLICT (agent_id, week, kind, version, outcome)
    DO UPDATE SET pieces = w.pieces + excluded.pieces
)
UPDATE agents a SET entries = w.entries, live_kinds = w.kinds, live_lessons = w.lessons,
                    version = a.version + 1
FROM unnest($7::bigint[], $8::bigint[], $9::integer[], $10::integer[]) AS w(id, entries, kinds, lessons)
WHERE a.id = w.id AND a.id = ANY($7)

-- name: clear_derived
-- The kinds and lessons $2 stay, to be written over: they keep their vectors.
WITH keys AS (DELETE FROM lookup_keys WHERE agent_id = $1),
     items AS (DELETE FROM work_items WHERE agent_id = $1),
     weeks AS (DELETE FROM weekly_outcomes WHERE agent_id = $1),
     kept AS (SELECT unnest($2::text[]) AS id),
     kinds AS (DELETE FROM kinds k WHERE agent_id = $1 AND NOT EXISTS (SELECT FROM kept WHERE id = k.id))
DELETE FROM lessons l WHERE agent_id = $1 AND NOT EXISTS (SELECT FROM kept WHERE id = l.id)

-- name: mark_rebuilt
UPDATE agents SET rebuilt = version + 1 WHERE id = $1
