-- name: named_agent
-- A condition, for `fits` below.
e.agent_id IN (
    SELECT id FROM agents
    WHERE name = coalesce((SELECT name FROM former_names WHERE former = {0}), {0})
)

-- name: counted
-- Stands in for `events` where no condition names a key or a time.
(SELECT nullif(tenant, '') AS tenant, agent_id, type, state, nullif(reason, '') AS reason, events
 FROM event_counts WHERE events > 0)

-- name: by_key
SELECT * FROM events e WHERE {fits} AND {after}

-- name: by_group
-- The latest of each state of each tenant, or of each agent, that has any which fit. Each of those
-- is a range of an index, which is read no further than its last event that fits.
SELECT latest.* FROM (
    SELECT {whose} AS whose, state, sum(events) AS events FROM {counted} e WHERE {sort} GROUP BY 1, 2
) g, LATERAL (
    (SELECT * FROM events e WHERE e.{whose} = g.whose AND e.state = g.state AND {rest} AND {after}
     ORDER BY at DESC, key LIMIT least($1::bigint + $2::bigint, g.events))
    UNION ALL
    (SELECT * FROM events e WHERE g.whose IS NULL AND e.tenant IS NULL AND e.state = g.state
       AND {rest} AND {after}
     ORDER BY at DESC, key LIMIT least($1 + $2, g.events))
) latest

-- name: after
-- $3 and $4 are the place of the row that this page follows.
e.at <= coalesce($3::timestamptz, 'infinity') AND ($3 IS NULL OR e.at < $3 OR e.key > $4)

-- name: page
SELECT e.*, a.name AS agent, d.since AS waiting_since, d.attempts, d.retry_at
FROM (SELECT * FROM ({candidates}) e ORDER BY at DESC, key LIMIT $1 OFFSET $2) e
LEFT JOIN agents a ON a.id = e.agent_id
LEFT JOIN deferred d ON d.key = e.key
ORDER BY e.at DESC, e.key

-- name: counts
SELECT state, reason, sum(events)::bigint AS events FROM {counted} e WHERE {fits}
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
