-- name: add
-- A worker takes the order over after $4 seconds, should it not be carried out by then.
INSERT INTO forgotten (key, tenant, at, "by", due)
SELECT key, $1, clock_timestamp(), $3, now() + make_interval(secs => $4)
FROM unnest($2::uuid[]) AS key ORDER BY key
ON CONFLICT (key, tenant) DO UPDATE
SET at = excluded.at, due = excluded.due, "by" = coalesce(excluded."by", forgotten."by")

-- name: since
SELECT key, tenant, at FROM forgotten WHERE key = ANY($1::uuid[])

-- name: due
UPDATE forgotten SET due = now() + make_interval(secs => $1) WHERE due <= now() RETURNING tenant, key

-- name: done
-- Returns who had ordered those that were not done yet.
WITH open AS (
    SELECT key, "by" FROM forgotten WHERE tenant = $1 AND key = ANY($2::uuid[]) AND due IS NOT NULL
    ORDER BY key FOR UPDATE
), closed AS (
    UPDATE forgotten SET due = NULL, "by" = NULL WHERE tenant = $1 AND key IN (SELECT key FROM open)
)
SELECT DISTINCT "by" FROM open WHERE "by" IS NOT NULL

-- name: salts_of
SELECT salt, tenant FROM imported_salts WHERE agent_id = $1 ORDER BY 1, 2

-- name: hashers
-- The salts and tenants under which this tenant's subjects were hashed elsewhere. Where an export
-- did not name its tenant, that may be any that is known here.
SELECT DISTINCT s.salt, coalesce(other.tenant, s.tenant) AS tenant
FROM imported_salts s JOIN agents a ON a.id = s.agent_id
LEFT JOIN (SELECT tenant FROM agents UNION SELECT 'default') other ON s.tenant = ''
WHERE a.tenant = $1

-- name: reach
-- The events and tickets that these subjects, tickets and events lead to in one step: by the
-- events' states, the record, and saved plans. With each agent whose record holds one.
SELECT key, ticket, NULL::bigint AS agent_id FROM events
WHERE (key = ANY($2::uuid[]) OR subject = ANY($2) OR ticket = ANY($2)) AND tenant || '' = $1
UNION
SELECT key, ticket, NULL FROM deferred JOIN events USING (key) WHERE awaits = ANY($2) AND tenant = $1
UNION
SELECT event, coalesce(entry ->> 'ticket', entry ->> 'item')::uuid, agent_id FROM record
WHERE (links && $2 OR event = ANY($2)) AND tenant || '' = $1 AND what = 'graded'
UNION
SELECT key, (item -> 'row' ->> 'ticket')::uuid, NULL FROM plan_items
WHERE tenant = $1 AND ARRAY[item -> 'row' ->> 'subject', item -> 'row' ->> 'ticket',
                            item -> 'row' ->> 'run']::uuid[] && $2

-- name: waiting
SELECT (SELECT count(*) FROM deferred JOIN events USING (key)
        WHERE key = ANY($2::uuid[]) AND tenant = $1),
       (SELECT count(DISTINCT key) FROM plan_items WHERE tenant = $1 AND key = ANY($2))

-- name: drop_waiting
WITH ended AS (
    UPDATE events SET state = 'skipped', reason = 'forgotten', cause = NULL, at = now()
    WHERE key = ANY($2::uuid[]) AND tenant = $1 AND state = 'deferred' RETURNING key
), planned AS (
    DELETE FROM plan_items WHERE tenant = $1 AND key = ANY($2) AND source <> 'overturn'
)
DELETE FROM deferred WHERE key IN (SELECT key FROM ended)
