-- name: pause
INSERT INTO pauses VALUES ($1, $2) ON CONFLICT DO NOTHING

-- name: resume
-- Lifts the pauses on these names, or all of the tenant's, and makes the held events due.
WITH due AS (
    UPDATE deferred SET retry_at = now() WHERE key IN (
        SELECT key FROM deferred d JOIN events e USING (key)
        WHERE e.tenant = $1 AND e.state = 'deferred' AND e.reason = 'paused' AND d.retry_at > now()
        FOR UPDATE OF d SKIP LOCKED
    )
)
DELETE FROM pauses WHERE tenant = $1 AND ($2::text[] IS NULL OR agent = ANY($2)) RETURNING agent

-- name: pauses
SELECT DISTINCT tenant, nullif(coalesce(f.name, agent), '') AS agent
FROM pauses LEFT JOIN former_names f ON f.former = agent
WHERE $1::text IS NULL OR tenant = $1
ORDER BY 1, 2

-- name: redactions
SELECT id, tenant, fingerprint FROM redactions ORDER BY id

-- name: add_redaction
INSERT INTO redactions (fingerprint, tenant) VALUES ($1::json, $2)

-- name: deferred_after
SELECT key, payload FROM deferred JOIN events USING (key)
WHERE key > $1 AND ($2::text IS NULL OR tenant = $2) ORDER BY key LIMIT 100

-- name: rewrite_deferred
UPDATE deferred SET payload = $2 WHERE key = $1

-- name: order_erasure
INSERT INTO erasures VALUES ($1, clock_timestamp())
ON CONFLICT (tenant) DO UPDATE SET at = excluded.at

-- name: lock_tenant
SELECT FROM agents WHERE tenant = $1 ORDER BY name FOR UPDATE

-- name: erase
-- An event keeps its hashed key, with no tenant, so that neither a replay nor a redelivery
-- brings it back.
WITH owned AS (DELETE FROM agents WHERE tenant = $1 RETURNING id),
     entries AS (DELETE FROM record WHERE agent_id IN (SELECT id FROM owned)),
     episodes AS (SELECT FROM kinds WHERE agent_id IN (SELECT id FROM owned) AND listed),
     keys AS (DELETE FROM lookup_keys WHERE agent_id IN (SELECT id FROM owned)),
     work AS (DELETE FROM work_items WHERE agent_id IN (SELECT id FROM owned)),
     waiting AS (DELETE FROM deferred WHERE key IN (SELECT key FROM events WHERE tenant = $1)),
     states AS (
         UPDATE events SET tenant = NULL, agent_id = NULL, state = 'skipped', reason = 'erased',
                           cause = NULL, ticket = NULL, subject = NULL, status = NULL, held_out = NULL
         WHERE tenant = $1 RETURNING key
     ),
     items AS (DELETE FROM plan_items WHERE tenant = $1),
     plans AS (DELETE FROM plans WHERE options ->> 'tenant' = $1),
     spent AS (DELETE FROM spend WHERE tenant = $1),
     totals AS (DELETE FROM daily_tokens WHERE tenant = $1),
     tokens AS (DELETE FROM tokens WHERE tenant = $1),
     forgotten AS (DELETE FROM forgotten WHERE tenant = $1),
     pauses AS (DELETE FROM pauses WHERE tenant = $1)
SELECT (SELECT count(*) FROM owned) AS agents, (SELECT count(*) FROM episodes) AS episodes,
       (SELECT count(*) FROM states) AS events

-- name: drop_counts
DELETE FROM event_counts WHERE tenant = $1

-- name: audit
INSERT INTO audit (action, "by", detail) VALUES ($1, $2, $3::json)

-- name: audited
SELECT at, action, "by", detail::json FROM audit ORDER BY id DESC LIMIT $1
