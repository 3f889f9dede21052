-- name: lessons
-- A page of those that fit, with their count. $9 may give the ids to choose from, in order.
WITH fitting AS NOT MATERIALIZED (
    SELECT * FROM lessons l
    WHERE agent_id = $1 AND listed
      AND ($2::text IS NULL OR $2 = ANY(kinds)) AND ($3::text IS NULL OR review = $3)
      AND ($4::text IS NULL OR coalesce(state ->> 'outcome', 'worked') = $4)
      AND CASE $5::text WHEN 'live' THEN current AND held IS NULL
                        WHEN 'held' THEN current AND held IS NOT NULL
                        WHEN 'contradicted' THEN contradicted
                        WHEN 'replaced' THEN state ->> 'replaced_by' IS NOT NULL
                        WHEN 'archived' THEN state -> 'archived' = 'true' ELSE true END
      AND ($6::text IS NULL OR coalesce(state ->> 'basis', 'observed') = $6)
      AND CASE $7::text WHEN 'true' THEN held IS NOT NULL WHEN 'false' THEN held IS NULL
                        ELSE $7 IS NULL OR held = $7 END
      AND NOT ($8 AND held IS NOT NULL) AND ($9::text[] IS NULL OR id = ANY($9))
      AND (num_nonnulls($10::text, $11::timestamptz, $12::timestamptz) = 0 OR EXISTS (
          SELECT FROM lessons m JOIN record r ON r.agent_id = $1 AND r.lesson_id = m.id::uuid
          WHERE m.agent_id = $1 AND (m.id = l.id OR m.merged_into = l.id)
            AND what = 'taught' AND NOT withdrawn
            AND ($10 IS NULL OR entry -> 'by' ->> 'version' = $10)
            AND tstzrange($11, $12) @> (entry -> 'order' ->> 0)::timestamptz
      ))
)
SELECT (SELECT count(*) FROM fitting) AS total,
       ARRAY(SELECT state FROM fitting ORDER BY array_position($9, id), last_seen DESC, id
             LIMIT $13 OFFSET $14) AS page

-- name: lessons_by_kind
-- A review does not change the order of the current ones, so a reviewer keeps their place.
WITH fitting AS NOT MATERIALIZED (SELECT * FROM lessons WHERE agent_id = $1 AND listed)
SELECT (SELECT count(*) FROM fitting) AS total,
       ARRAY(SELECT state FROM fitting ORDER BY kinds[1], current DESC, last_seen DESC, id
             LIMIT $2 OFFSET $3) AS page

-- name: kinds
-- Each kind that has lessons or work, with a row for each outcome of that work.
SELECT kind, coalesce(live, 0), outcome, coalesce(pieces, 0)
FROM (
    SELECT kinds[1] AS kind, count(*) FILTER (WHERE current AND held IS NULL) AS live FROM lessons
    WHERE agent_id = $1 AND listed GROUP BY 1
) taught
FULL JOIN (
    SELECT kind, outcome, sum(pieces) AS pieces FROM weekly_outcomes
    WHERE agent_id = $1 AND pieces > 0 GROUP BY 1, 2
) work USING (kind)
ORDER BY kind

-- name: entries_of_episode
-- Opens `history`: the entries of an episode, of its lessons, and of episodes merged into it. Its
-- work stands for what that taught. With $3, only contradictions.
WITH RECURSIVE members AS (
    SELECT id, state FROM kinds WHERE agent_id = $1 AND id = $2
    UNION
    SELECT k.id, k.state FROM members m JOIN kinds k ON k.agent_id = $1 AND k.merged_into = m.id
), named AS (
    SELECT id FROM members UNION SELECT jsonb_object_keys(state -> 'aliases') FROM members
), entries AS MATERIALIZED (
    SELECT seq FROM named, LATERAL (
        SELECT seq FROM record
        WHERE agent_id = $1 AND episode = named.id::uuid AND lesson_id IS NULL AND NOT $3 OFFSET 0
    ) r
    UNION ALL
    SELECT seq FROM lessons l, LATERAL (
        SELECT seq FROM record WHERE agent_id = $1 AND lesson_id = l.id::uuid
          AND what NOT IN ('followed', 'aliased') AND (what <> 'taught' OR event IS NULL)
          AND (NOT $3 OR entry @> ANY('{"{\"effect\": \"contradicted\"}", "{\"contradicts\": true}"}'))
        OFFSET 0
    ) r
    WHERE l.agent_id = $1 AND l.current IN (true, false) AND l.episode IN (SELECT id FROM members)
)

-- name: entries_of_lesson
-- The same for a lesson, with what withdrew any of its entries.
WITH RECURSIVE members AS (
    SELECT $2::text AS id
    UNION
    SELECT l.id FROM members m JOIN lessons l ON l.agent_id = $1 AND l.merged_into = m.id
), own AS MATERIALIZED (
    SELECT r.* FROM members m, LATERAL (
        SELECT seq, what, event, withdrawn FROM record
        WHERE agent_id = $1 AND lesson_id = m.id::uuid AND what <> 'aliased'
          AND (NOT $3 OR entry @> ANY('{"{\"effect\": \"contradicted\"}", "{\"contradicts\": true}"}'))
        OFFSET 0
    ) r
), entries AS (
    SELECT seq FROM own
    UNION
    SELECT r.seq FROM own, LATERAL (
        SELECT seq FROM record
        WHERE event = own.event AND agent_id + 0 = $1 AND what = 'withdrawn' AND seq + 0 > own.seq
        ORDER BY seq + 0 LIMIT 1
    ) r
    WHERE own.withdrawn AND NOT $3
)

-- name: history
-- A page of `entries`, the newest first, with their count. One row even if the page is empty.
SELECT total, r.seq, r.entry, r.withdrawn
FROM (SELECT count(*) AS total FROM entries) counted
LEFT JOIN (SELECT seq FROM entries ORDER BY seq DESC LIMIT $4 OFFSET $5) page ON true
LEFT JOIN record r ON r.agent_id = $1 AND r.seq = page.seq
ORDER BY page.seq DESC

-- name: with_feedback
-- The latest 20 events that taught the lesson and got feedback.
SELECT replace(own.event::text, '-', '') FROM own, LATERAL (
    SELECT max(seq + 0) AS seq FROM record
    WHERE links @> ARRAY[own.event] AND agent_id + 0 = $1 AND NOT withdrawn
) f
WHERE own.what = 'taught' AND NOT own.withdrawn AND f.seq IS NOT NULL ORDER BY f.seq DESC LIMIT 20

-- name: verdicts
-- How these events ($2) of these agents ($1) were graded and what they taught, with the feedback
-- on them.
WITH wanted AS (SELECT * FROM unnest($1::bigint[], $2::uuid[]) AS w(agent_id, event)), events AS (
    SELECT * FROM wanted
    UNION
    SELECT agent_id, event FROM record
    WHERE links && $2 AND (agent_id + 0, (entry ->> 'about')::uuid) IN (SELECT * FROM wanted)
)
SELECT e.agent_id, r.* FROM events e, LATERAL (
    SELECT seq, entry, withdrawn FROM record
    WHERE event = e.event AND agent_id + 0 = e.agent_id AND what IN ('graded', 'taught') OFFSET 0
) r
ORDER BY seq

-- name: feed
-- The teachings that still stand, the one filed last first.
SELECT a.id, a.name, r.entry
FROM record r JOIN agents a ON a.id = r.agent_id
WHERE r.tenant = $1 AND r.what = 'taught' AND NOT r.withdrawn AND r.entry ? 'text'
  AND ($2::bigint IS NULL OR r.agent_id = $2)
ORDER BY r.seq DESC LIMIT $3 OFFSET $4

-- name: folded_feed
-- Each lesson once, the one taught last first, with its newest teaching in the lesson's own words.
SELECT l.agent_id, l.name, r.entry || jsonb_build_object('text', l.state -> 'text')
FROM (
    SELECT a.name, l.* FROM agents a JOIN lessons l ON l.agent_id = a.id
    WHERE a.tenant = $1 AND ($2::bigint IS NULL OR a.id = $2) AND l.listed
    ORDER BY l.last_seen DESC, l.id LIMIT $3 OFFSET $4
) l, LATERAL (
    SELECT entry FROM record WHERE agent_id = l.agent_id AND lesson_id = l.id::uuid AND what = 'taught'
    ORDER BY seq DESC LIMIT 1
) r
ORDER BY l.last_seen DESC, l.id

-- name: setbacks
-- An agent's latest teachings from a poor run or a refusal.
SELECT entry FROM record
WHERE agent_id = $1 AND what = 'taught' AND entry ->> 'outcome' <> 'worked'
  AND entry ->> 'source' <> 'decision' AND entry ? 'text' AND NOT withdrawn
  AND ($3::date IS NULL OR (entry -> 'order' ->> 0)::timestamptz >= $3::timestamp AT TIME ZONE 'UTC')
ORDER BY seq DESC LIMIT $2

-- name: outcomes
SELECT kind, week, version, outcome, pieces FROM weekly_outcomes
WHERE agent_id = $1 AND pieces > 0 AND ($2::date IS NULL OR week >= $2)
ORDER BY week, kind

-- name: holdout
-- The tickets of which a run recalled under the holdout. Each counts once: with its newest
-- feedback, else its closing event, else its newest run.
SELECT held_out, count(*) FILTER (WHERE status = 'succeeded') AS succeeded, count(status) AS tickets
FROM (
    SELECT DISTINCT ON (ticket) ticket, held_out FROM events
    WHERE agent_id = $1 AND held_out IS NOT NULL ORDER BY ticket, time
) compared, LATERAL (
    SELECT status, max(time) FILTER (WHERE type <> 'feedback') OVER () AS done
    FROM events WHERE ticket = compared.ticket AND agent_id + 0 = $1
    ORDER BY status IS NULL, type = 'feedback' DESC, type = 'ticket-closed' DESC, time DESC LIMIT 1
) decided
WHERE done >= coalesce($2::date::timestamp AT TIME ZONE 'UTC', '-infinity')
GROUP BY held_out

-- name: agents
-- $2 are the ids of the failing lessons, which need a person even if they are confirmed.
SELECT a.name, ARRAY(SELECT former FROM former_names WHERE name = a.name ORDER BY 1) AS formerly,
       a.live_kinds AS episodes, a.live_lessons AS lessons, queued.*,
       (SELECT max(last_seen) FROM kinds WHERE agent_id = a.id AND listed) AS last_seen,
       stalled.reason AS stalled,
       failed.since IS NOT NULL AND NOT EXISTS (
           SELECT FROM events WHERE tenant = $1 AND state IN ('filed', 'skipped', 'deferred')
             AND at >= failed.since AND agent_id = a.id OFFSET 0
       ) AS failing
FROM agents a CROSS JOIN LATERAL (
    SELECT count(DISTINCT episode) AS to_review, count(*) AS lessons_to_review FROM lessons
    WHERE agent_id = a.id AND current AND (review <> 'confirmed' OR contradicted OR id = ANY($2))
) queued
LEFT JOIN (
    SELECT agent_id, min(reason) AS reason FROM events
    WHERE tenant = $1 AND state = 'deferred' AND reason IN ('model_unavailable', 'over_budget')
    GROUP BY agent_id
) stalled ON stalled.agent_id = a.id
LEFT JOIN (
    SELECT agent_id, (array_agg(at ORDER BY at DESC))[20] AS since FROM events
    WHERE tenant = $1 AND state = 'failed' GROUP BY agent_id
) failed ON failed.agent_id = a.id
WHERE a.tenant = $1 ORDER BY a.name

-- name: tenants
SELECT DISTINCT tenant FROM agents ORDER BY 1
