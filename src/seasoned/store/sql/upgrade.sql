-- name: record
-- With where each event came from, and whether an order to forget covered it.
SELECT r.entry, e.ticket, e.topic, EXISTS (
    SELECT FROM forgotten f
    WHERE f.key = ANY(r.event || ARRAY(SELECT jsonb_array_elements_text(r.entry -> 'subjects')::uuid))
      AND f.tenant = r.tenant AND (f.key = r.event OR f.at >= (r.entry ->> 'at')::timestamptz)
) AS forgotten
FROM old_record r LEFT JOIN events e ON e.key = r.event
WHERE r.agent_id = $1 ORDER BY r.seq

-- name: words
-- Format 1 has no lessons, and keeps the words with the episode.
SELECT id, NULL, state ->> 'text' FROM old_lessons WHERE agent_id = $1
UNION ALL
SELECT NULL, id, state ->> 'lesson' FROM old_episodes WHERE agent_id = $1 AND lesson_id IS NULL
  AND state ->> 'lesson' IS NOT NULL

-- name: take_items
DELETE FROM plan_items i USING plans p
WHERE p.id = i.plan AND i.tenant = $1 AND i.agent = ANY($2::text[]) AND i.item ? 'fate'
RETURNING i.plan, (p.options ->> 'undo_blame')::boolean, i.item

-- name: only_planned
SELECT DISTINCT tenant, agent FROM plan_items WHERE item ? 'fate'

-- name: deferred
SELECT key, payload FROM deferred WHERE key > $1 ORDER BY key LIMIT 200

-- name: redefer
WITH event AS (UPDATE events SET subject = $4 WHERE key = $1)
UPDATE deferred SET payload = $2, awaits = $3 WHERE key = $1

-- name: finish
UPDATE events e SET subject = (r.entry -> 'subjects' ->> 0)::uuid
FROM record r WHERE r.event = e.key AND r.entry -> 'subjects' <> '[]' AND r.tenant = e.tenant;
-- No lesson has revision 0, so a kept regrade report is stale.
UPDATE jobs SET report = jsonb_set(report, '{actions}', (
    SELECT jsonb_agg(action || '{"revision": 0}') FROM jsonb_array_elements(report -> 'actions') action
)) WHERE report -> 'actions' <> '[]';
UPDATE kinds SET tidied = judged;
DROP TABLE old_record, old_lessons, old_episodes
