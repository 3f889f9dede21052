-- name: named_agent
-- A condition, for `fits` below.
e.agent_id IN (
    SELECT id FROM agents
    WHERE name = coalesce((SELECT name FROM former_names WHERE former = {0}), {0})
)

-- name: page
-- $3 and $4 are the place of the row that this page follows.
SELECT e.*, a.name AS agent, d.since AS waiting_since, d.attempts, d.retry_at
FROM (
    SELECT * FROM events e
    WHERE {fits}
      AND e.at <= coalesce($3::timestamptz, 'infinity') AND ($3 IS NULL OR e.at < $3 OR e.key > $4)
    ORDER BY e.at DESC, e.key LIMIT $1 OFFSET $2
) e
LEFT JOIN agents a ON a.id = e.agent_id
LEFT JOIN deferred d ON d.key = e.key
ORDER BY e.at DESC, e.key

-- name: summary
SELECT state, count(*) AS events FROM events e WHERE {fits} GROUP BY state

-- name: counts
SELECT state, reason, count(*) AS events FROM events e WHERE {fits}
GROUP BY state, reason ORDER BY events DESC, state, reason

-- name: holders
-- An agent that imported the event holds a copy of its verdict, which is left out. A ticket's runs
-- and its closing event are one piece of work, whichever of them feedback names.
SELECT DISTINCT e.key, a.id, a.name, same.event
FROM events e, LATERAL (
    SELECT agent_id, entry FROM record
    WHERE event = e.key AND what = 'graded' AND NOT withdrawn AND tenant || '' = e.tenant OFFSET 0
) r
JOIN agents a ON a.id = r.agent_id, LATERAL (
    SELECT e.key AS event
    UNION
    SELECT event FROM record
    WHERE links @> ARRAY[e.ticket] AND agent_id + 0 = a.id AND entry -> 'item' = r.entry -> 'item'
) same
WHERE e.key = ANY($1::uuid[]) AND (r.agent_id = e.agent_id OR r.entry ->> 'source' = 'refusal')
