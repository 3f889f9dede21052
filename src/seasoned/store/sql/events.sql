-- name: look_up
-- What is known before an event is worked on, one row for each, in the order asked.
WITH wanted AS (
    SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[])
    WITH ORDINALITY AS w(key, tenant, agent, asker, place)
), parties AS MATERIALIZED (
    SELECT w.*, ids.*, names.agents, names.askers,
           (SELECT count(*) > 0 FROM pauses p
            WHERE p.tenant = w.tenant AND p.agent = ANY(names.agents || ''::text)) AS paused,
           (SELECT at FROM erasures WHERE tenant = w.tenant) AS erased_at,
           (SELECT array_agg(ROW(salt, tenant)) FROM imported_salts
            WHERE agent_id IN (ids.agent_id, ids.asker_id)) AS salts
    FROM (SELECT tenant, agent, asker, array_agg(key ORDER BY place) AS keys,
                 array_agg(place ORDER BY place) AS places
          FROM wanted GROUP BY 1, 2, 3) w,
    LATERAL (
        SELECT coalesce((SELECT name FROM former_names WHERE former = w.agent), w.agent) AS agent,
               coalesce((SELECT name FROM former_names WHERE former = w.asker), w.asker) AS asker
        OFFSET 0
    ) now,
    LATERAL (
        SELECT now.agent || ARRAY(SELECT former FROM former_names WHERE name = now.agent) AS agents,
               now.asker || ARRAY(SELECT former FROM former_names WHERE name = now.asker) AS askers
        OFFSET 0
    ) names,
    LATERAL (
        SELECT (SELECT id FROM agents WHERE tenant = w.tenant AND name = now.agent) AS agent_id,
               (SELECT id FROM agents WHERE tenant = w.tenant AND name = now.asker) AS asker_id
        OFFSET 0
    ) ids
)
SELECT e.state, e.reason, e.time, p.agent_id, p.agents, p.askers, p.paused, p.erased_at,
       (SELECT coalesce(max(id), 0) FROM redactions) AS redactions,
       e.agent_id AS stored_for,
       CASE WHEN e.topic IS NOT NULL THEN ROW(e.topic, e.partition, e."offset") END AS position,
       e.resent,
       CASE WHEN e.state IS DISTINCT FROM 'filed' THEN (
           SELECT array_agg(entry ->> 'source') FROM record
           WHERE event = w.key AND what = 'graded' AND episode IS NOT NULL
             AND agent_id + 0 IN (p.agent_id, p.asker_id)
       ) END AS imported,
       p.salts,
       CASE WHEN p.salts IS NOT NULL AND e.state IS NULL THEN (
           SELECT count(*) > 0 FROM record
           WHERE event = w.key AND what = 'graded' AND episode IS NULL AND agent_id + 0 = p.agent_id
       ) END AS imported_ungraded
FROM parties p, unnest(p.keys, p.places) AS w(key, place)
LEFT JOIN LATERAL (SELECT * FROM events WHERE key = w.key LIMIT 1) e ON true
ORDER BY w.place

-- name: guards
-- What a write must honour, read once nothing can change it before the commit.
SELECT (SELECT coalesce(max(id), 0) FROM redactions) AS redactions,
       (SELECT json_object_agg(tenant, at) FROM erasures WHERE tenant = ANY($1::text[])) AS erased

-- name: claim
-- Gives each event its state, unless it has a lasting one. Only those returned may be filed.
-- An event that ended for one of the reasons $4 gives way to a copy that was sent again.
INSERT INTO events AS e (key, type, tenant, agent_id, state, reason, cause, topic, partition,
                         "offset", time, ticket, subject, status, held_out)
SELECT key, type, tenant, ($2::bigint[])[ordinality], state, reason, cause, topic, partition,
       "offset", time, ticket, subject, status, held_out
FROM json_populate_recordset(NULL::events, $1) WITH ORDINALITY AS w
ORDER BY key
ON CONFLICT (key) DO UPDATE
SET state = excluded.state, reason = excluded.reason, cause = excluded.cause,
    subject = CASE WHEN excluded.tenant IS NOT NULL THEN coalesce(excluded.subject, e.subject) END,
    at = CASE WHEN e.state = 'deferred' AND excluded.state = 'deferred' THEN e.at ELSE now() END,
    (tenant, agent_id, topic, partition, "offset", time, ticket, status, held_out, resent) = (
        SELECT e.tenant, e.agent_id, e.topic, e.partition, e."offset", e.time, e.ticket,
               e.status, e.held_out, e.resent
        WHERE e.state = 'deferred' OR $3
        UNION ALL
        SELECT excluded.tenant, excluded.agent_id, excluded.topic, excluded.partition,
               excluded."offset", excluded.time, excluded.ticket, excluded.status,
               excluded.held_out, true
        WHERE NOT (e.state = 'deferred' OR $3)
    )
WHERE (e.state = 'deferred' AND excluded.reason IS DISTINCT FROM 'unreadable') OR ($3 AND e.tenant IS NOT NULL) OR (
    e.reason = ANY($4::text[]) AND excluded.agent_id IS NOT NULL
    AND (e.reason, e.topic, e.partition, e."offset")
        IS DISTINCT FROM (excluded.reason, excluded.topic, excluded.partition, excluded."offset")
)
RETURNING key, xmax <> 0 AS known

-- name: join_holdout
-- Feedback counts for the ticket of its work, in the group that the work was in.
UPDATE events f SET (ticket, held_out) = (
    SELECT coalesce((array_agg(ticket))[1], f.ticket), bool_or(held_out) FROM (
        SELECT ticket, held_out FROM events WHERE key = w.run AND agent_id + 0 = f.agent_id
        UNION ALL
        SELECT ticket, held_out FROM events
        WHERE w.run IS NULL AND ticket = f.ticket AND agent_id + 0 = f.agent_id AND type <> 'feedback'
    ) work
    WHERE held_out IS NOT NULL
)
FROM json_to_recordset($1) AS w(key uuid, run uuid) WHERE f.key = w.key

-- name: hasten_feedback
-- A row that another transaction holds is being retried just now.
UPDATE deferred SET retry_at = now() WHERE key = ANY(ARRAY(
    SELECT key FROM deferred JOIN events USING (key)
    WHERE awaits = ANY($1::uuid[]) AND retry_at > now() AND reason = 'work_not_seen'
    FOR UPDATE OF deferred SKIP LOCKED
))

-- name: feedback_wait
-- Work that ended in the last minute may have been filed since the caller looked for it.
SELECT extract(epoch FROM now() - d.since)::float8, EXISTS (
    SELECT FROM (
        SELECT state, at FROM events WHERE key = $2 AND agent_id + 0 = f.agent_id
        UNION ALL
        SELECT state, at FROM events
        WHERE $2::uuid IS NULL AND ticket = $3 AND agent_id + 0 = f.agent_id
          AND type IN ('run-result', 'ticket-closed')
    ) work
    WHERE state = 'deferred' OR at > now() - interval '1 minute'
)
FROM deferred d JOIN events f USING (key) WHERE key = $1

-- name: defer
-- The wait doubles with each attempt, up to half a minute, unless the model named a longer one.
INSERT INTO deferred AS d (key, queue, model, retry_at, payload, timeouts, awaits)
SELECT key, queue, model, now() + make_interval(secs => wait), payload, timeouts, awaits
FROM json_to_recordset($1) AS w(
    key uuid, queue uuid, model text, wait float8, payload text, timeouts integer, awaits uuid
)
ON CONFLICT (key) DO UPDATE
SET queue = excluded.queue, model = excluded.model, attempts = d.attempts + 1,
    timeouts = excluded.timeouts, awaits = excluded.awaits,
    retry_at = greatest(
        excluded.retry_at, now() + make_interval(secs => least(2 ^ least(d.attempts, 5), 30))
    )

-- name: undefer
DELETE FROM deferred WHERE key = ANY($1::uuid[])

-- name: due_queues
-- Steps from queue to queue through the index, whatever the backlog.
WITH RECURSIVE queues AS (
    (SELECT queue, model, retry_at, key FROM deferred ORDER BY queue, retry_at LIMIT 1)
    UNION ALL
    SELECT d.* FROM queues l,
    LATERAL (SELECT queue, model, retry_at, key FROM deferred WHERE queue > l.queue
             ORDER BY queue, retry_at LIMIT 1) d
)
SELECT queue, model, (SELECT reason FROM events WHERE key = q.key)
FROM queues q WHERE retry_at <= now() ORDER BY retry_at

-- name: due
-- The first $2 events of a queue that are due and not among $3, or fewer if they are large.
SELECT key, payload, timeouts FROM (
    SELECT *, sum(octet_length(payload)) OVER (ORDER BY retry_at, key)
              - octet_length(payload) AS ahead
    FROM (SELECT * FROM deferred WHERE queue = $1 AND retry_at <= now() AND key <> ALL($3::uuid[])
          ORDER BY retry_at LIMIT $2) page
) sized
WHERE ahead < 2000000

-- name: hasten
UPDATE deferred SET retry_at = least(retry_at, now()) WHERE key = ANY($1::uuid[]) RETURNING key

-- name: positions
SELECT key, topic, partition, "offset" FROM events
WHERE key = ANY($1::uuid[]) AND ($2::text IS NULL OR state = $2)

-- name: drop_unreadable
DELETE FROM events WHERE key = $1 AND reason = 'unreadable'

-- name: add_imported_salt
INSERT INTO imported_salts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING

-- name: backlog
SELECT count(*) AS events, coalesce(extract(epoch FROM now() - min(since)), 0)::float8 AS age
FROM deferred
