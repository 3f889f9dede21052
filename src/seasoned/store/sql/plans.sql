-- name: expire
DELETE FROM plans WHERE state <> 'applied' AND created < now() - interval '30 days'

-- name: unfinished
SELECT id, ends::json FROM plans WHERE state = 'judging' AND options = $1::json::jsonb
ORDER BY created DESC LIMIT 1

-- name: create
INSERT INTO plans (id, state, options, ends) VALUES ($1, 'judging', $2::json, $3::json)

-- name: state
SELECT state, (options ->> 'undo_blame')::boolean AS undo_blame FROM plans WHERE id = $1

-- name: set_state
UPDATE plans SET state = $2 WHERE id = $1

-- name: add
INSERT INTO plan_items (plan, key, tenant, agent, source, item)
SELECT $1, (item -> 'row' ->> 'key')::uuid, item -> 'row' ->> 'tenant', item ->> 'agent',
       item ->> 'source', item
FROM jsonb_array_elements($2::json::jsonb) WITH ORDINALITY AS w(item, place) ORDER BY place
ON CONFLICT DO NOTHING

-- name: keys
SELECT DISTINCT key FROM plan_items WHERE plan = $1

-- name: count
SELECT item ->> 'kept' AS kept, count(DISTINCT key) AS events
FROM plan_items WHERE plan = $1 GROUP BY 1

-- name: agents
SELECT DISTINCT tenant, agent FROM plan_items WHERE plan = $1 AND (source = 'overturn') = $2
ORDER BY 1, 2

-- name: of_agent
SELECT seq, item FROM plan_items
WHERE plan = $1 AND tenant = $2 AND agent = $3 AND (source = 'overturn') = $4

-- name: take
DELETE FROM plan_items WHERE plan = $1 AND tenant = $2 AND agent = $3 AND (source = 'overturn') = $4
RETURNING seq, item

-- name: after
SELECT plan, key, source, item FROM plan_items WHERE (plan, key, source) > ($1, $2, $3)
ORDER BY plan, key, source LIMIT 500

-- name: rewrite
UPDATE plan_items SET item = $4::json WHERE plan = $1 AND key = $2 AND source = $3

-- name: came_by_kafka
-- How many stored events a replay with these bounds would read, if Kafka still held them all.
SELECT count(*) FROM events e JOIN agents a ON a.id = e.agent_id
WHERE e.topic IS NOT NULL
  AND ($1::timestamptz IS NULL OR e.time >= $1) AND ($2::timestamptz IS NULL OR e.time < $2)
  AND ($3::text IS NULL OR e.tenant = $3) AND ($4::text IS NULL OR a.name = $4)
