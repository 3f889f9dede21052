-- name: changes
-- For agent $1, the rows after version $2. Or else the current lessons and their kinds,
-- with $3 also the $4 latest others that a list shows.
SELECT a.version, a.whole, c.holder, c.state
FROM (
    SELECT version, $2::bigint < rebuilt OR $2 > version AS whole FROM agents WHERE id = $1
) a
LEFT JOIN LATERAL (
    SELECT 'kind' AS holder, version, state FROM kinds
    WHERE NOT a.whole AND agent_id = $1 AND version > $2
    UNION ALL
    SELECT 'lesson', version, state FROM lessons
    WHERE NOT a.whole AND agent_id = $1 AND version > $2
    UNION ALL
    SELECT 'lesson', version, state FROM lessons WHERE a.whole AND agent_id = $1 AND current
    UNION ALL (
        SELECT 'kind', version, state FROM kinds
        WHERE a.whole AND agent_id = $1 AND ($3 OR live OR state -> 'live_lessons' <> '0')
        ORDER BY live DESC, version DESC LIMIT $4
    ) UNION ALL (
        SELECT 'lesson', version, state FROM lessons
        WHERE a.whole AND $3 AND agent_id = $1 AND NOT current AND listed
        ORDER BY version DESC LIMIT $4
    )
) c ON true
ORDER BY c.version

-- name: read
SELECT w.digest, v.vector FROM unnest($2::text[]) AS w(digest),
LATERAL (
    SELECT vector FROM vectors
    WHERE agent_id = $1 AND digest = w.digest::uuid AND embedder = $3 LIMIT 1
) v

-- name: any_unembedded
-- Two ranges of each table, since an index cannot answer "is not".
SELECT $1 <> ANY(ARRAY[
    (SELECT min(embedded) FROM lessons), (SELECT max(embedded) FROM lessons),
    (SELECT min(embedded) FROM kinds), (SELECT max(embedded) FROM kinds)
])

-- name: take_unembedded
-- Leases the next $2 to the holder $3, so that each replica embeds others. The tables take turns.
WITH due AS (
    SELECT * FROM (
        SELECT *, row_number() OVER (PARTITION BY is_lesson) AS turn FROM (
            (SELECT agent_id, id, texts, true AS is_lesson, state FROM lessons
             WHERE embedded < $1 AND {free} ORDER BY embedded LIMIT $2)
            UNION ALL
            (SELECT agent_id, id, texts, true, state FROM lessons
             WHERE embedded > $1 AND {free} ORDER BY embedded LIMIT $2)
            UNION ALL
            (SELECT agent_id, id, texts, false, state FROM kinds
             WHERE embedded < $1 AND {free} ORDER BY embedded LIMIT $2)
            UNION ALL
            (SELECT agent_id, id, texts, false, state FROM kinds
             WHERE embedded > $1 AND {free} ORDER BY embedded LIMIT $2)
        ) either
    ) numbered ORDER BY turn LIMIT $2
), taken AS (
    INSERT INTO leases AS l
    SELECT md5(agent_id || id)::uuid, $3, now() + interval '15 seconds' FROM due ORDER BY 1
    ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, until = excluded.until
    WHERE l.until < now()
    RETURNING name
)
SELECT agent_id, (SELECT rebuilt FROM agents WHERE id = agent_id), texts, is_lesson, state
FROM due WHERE md5(agent_id || id)::uuid IN (SELECT name FROM taken)

-- name: free
(SELECT until > now() FROM leases WHERE name = md5(agent_id || id)::uuid) IS NOT TRUE

-- name: give_back
DELETE FROM leases WHERE holder = $1

-- name: lock
-- Replicas store one after another: one may drop the last use of a vector that another counts on.
SELECT pg_advisory_xact_lock(hashtext('seasoned.vectors'))

-- name: missing
SELECT DISTINCT w.digest FROM unnest($1::bigint[], $2::text[]) AS w(agent_id, digest)
WHERE (
    SELECT embedder FROM vectors WHERE agent_id = w.agent_id AND digest = w.digest::uuid
) IS DISTINCT FROM $3

-- name: store
-- A row that a write holds is left for the next round: embedding never makes a write wait long.
-- So is an agent that was derived anew meanwhile, as its old texts may have been removed by law.
WITH due AS (
    SELECT * FROM json_to_recordset($1) AS w(
        agent_id bigint, rebuilt bigint, texts text, kind text, lesson text, digests uuid[]
    )
    WHERE rebuilt = (SELECT rebuilt FROM agents WHERE id = w.agent_id)
), marked_kinds AS (
    UPDATE kinds e SET embedded = CASE WHEN e.texts = due.texts THEN $2 ELSE '' END
    FROM due, LATERAL (
        SELECT agent_id, id FROM kinds WHERE agent_id = due.agent_id AND id = due.kind
        FOR NO KEY UPDATE SKIP LOCKED
    ) free
    WHERE (e.agent_id, e.id) = (free.agent_id, free.id)
    RETURNING due.*
), marked_lessons AS (
    UPDATE lessons l SET embedded = CASE WHEN l.texts = due.texts THEN $2 ELSE '' END
    FROM due, LATERAL (
        SELECT agent_id, id FROM lessons WHERE agent_id = due.agent_id AND id = due.lesson
        FOR NO KEY UPDATE SKIP LOCKED
    ) free
    WHERE (l.agent_id, l.id) = (free.agent_id, free.id)
    RETURNING due.*
), marked AS (
    SELECT * FROM marked_kinds UNION ALL SELECT * FROM marked_lessons
), used AS (
    SELECT agent_id, unnest(digests) AS digest, kind, lesson FROM marked
), added AS (
    INSERT INTO vectors
    SELECT agent_id, digest, $2, vector
    FROM (SELECT DISTINCT agent_id, digest FROM used) used
    JOIN unnest($3::text[]::uuid[], $4::bytea[]) AS new(digest, vector) USING (digest)
    ON CONFLICT (agent_id, digest) DO UPDATE
    SET embedder = excluded.embedder, vector = excluded.vector
), linked AS (
    INSERT INTO vector_uses SELECT * FROM used ON CONFLICT DO NOTHING
), unlinked AS (
    DELETE FROM vector_uses WHERE ctid = ANY(ARRAY(
        SELECT u.ctid FROM marked m, LATERAL (
            SELECT ctid, digest FROM vector_uses WHERE agent_id = m.agent_id AND kind = m.kind
            UNION ALL
            SELECT ctid, digest FROM vector_uses WHERE agent_id = m.agent_id AND lesson = m.lesson
            OFFSET 0
        ) u
        WHERE u.digest <> ALL(m.digests)
    ))
)
SELECT count(*) FROM marked

-- name: drop_outdated
DELETE FROM vector_uses WHERE agent_id = $1 AND (
    kind IN (SELECT id FROM kinds WHERE agent_id = $1 AND embedded = '')
    OR lesson IN (SELECT id FROM lessons WHERE agent_id = $1 AND embedded = '')
)
