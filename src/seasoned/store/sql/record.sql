-- name: whole
SELECT seq, entry FROM record WHERE agent_id = $1 ORDER BY seq

-- name: of_events
-- `agent_id + 0` keeps the planner on the index of events.
SELECT seq, entry FROM record WHERE event = ANY($2::uuid[]) AND agent_id + 0 = $1 ORDER BY seq

-- name: of_lesson
-- The first $3 entries of a lesson and of those that were merged into it.
WITH RECURSIVE members AS (
    SELECT $2::text AS id
    UNION
    SELECT l.id FROM members m JOIN lessons l ON l.agent_id = $1 AND l.merged_into = m.id
)
SELECT r.* FROM members m, LATERAL (
    SELECT seq, entry, withdrawn FROM record WHERE agent_id = $1 AND lesson_id = m.id::uuid
    ORDER BY seq LIMIT $3
) r
ORDER BY seq LIMIT $3

-- name: notes_about
SELECT seq, entry FROM record
WHERE agent_id = $1 AND entry ? 'note' AND what <> 'archived'
  AND $2::text IN (lesson_id::text, entry ->> 'successor')

-- name: latest_work
SELECT * FROM (
    SELECT seq, entry, withdrawn FROM record
    WHERE agent_id = $1 AND episode = $2 AND lesson_id IS NULL AND what = 'graded'
    ORDER BY seq DESC LIMIT $3
) latest ORDER BY seq

-- name: rewrite
-- The one write that alters entries.
UPDATE record r SET entry = jsonb_strip_nulls(w.entry)
FROM json_to_recordset($2) AS w(seq bigint, entry jsonb)
WHERE r.agent_id = $1 AND r.seq = w.seq

-- name: mark_withdrawn
-- $2 are places in the agent's record, from 0.
UPDATE record r SET withdrawn = true
FROM (SELECT seq, row_number() OVER (ORDER BY seq) - 1 AS place FROM record WHERE agent_id = $1) p
JOIN unnest($2::bigint[]) AS place USING (place)
WHERE r.agent_id = $1 AND r.seq = p.seq AND NOT r.withdrawn

-- name: drop
DELETE FROM record WHERE agent_id = $1 AND seq = ANY($2::bigint[])

-- name: of_event
-- With the agent that holds each. A tenant's other agent may hold the event as a copy.
SELECT agent_id, entry FROM record
WHERE event = $1 AND tenant || '' = $2 AND NOT withdrawn AND what IN ('graded', 'taught', 'withdrawn')
ORDER BY seq

-- name: work
-- What was kept of the run $2, or of the deciding event of the ticket $3, preferring the kind $4;
-- with the texts of its lessons.
SELECT r.entry, ARRAY(
    SELECT entry ->> 'text' FROM record
    WHERE event = r.event AND agent_id + 0 = $1 AND what = 'taught' AND NOT withdrawn
      AND entry ? 'text'
    ORDER BY seq
) FROM (
    SELECT $2::uuid AS key
    UNION
    SELECT key FROM events
    WHERE ticket = $3 AND agent_id + 0 = $1 AND type IN ('run-result', 'ticket-closed')
) e, LATERAL (
    SELECT event, entry FROM record
    WHERE event = e.key AND agent_id + 0 = $1 AND what = 'graded' AND NOT withdrawn
    ORDER BY seq + 0 DESC LIMIT 1
) r
WHERE $2::uuid IS NULL OR e.key = $2
ORDER BY (r.entry ->> 'kind' = $4) IS TRUE DESC, r.entry ->> 'kind' <> '' DESC,
         r.entry ->> 'type' = 'ticket-closed' DESC, (r.entry -> 'order' ->> 0)::timestamptz DESC
LIMIT 1

-- name: refusals_taught
-- The lessons that these replies taught the agents that had asked.
SELECT DISTINCT a.name, r.lesson_id::text FROM record r JOIN agents a ON a.id = r.agent_id
WHERE r.event = ANY($2::uuid[]) AND a.tenant = $1 AND r.what = 'taught' AND NOT r.withdrawn
  AND r.entry ->> 'source' = 'refusal'
ORDER BY 1, 2
