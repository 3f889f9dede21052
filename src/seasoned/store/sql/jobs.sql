-- name: start
WITH old AS (DELETE FROM jobs WHERE created < now() - interval '90 days')
INSERT INTO jobs (id, state, "by", dry_run) VALUES ($1, 'running', $2, $3)

-- name: touch
UPDATE jobs SET state = $2, report = $3::json, error = $4, touched = now() WHERE id = $1

-- name: page
-- One job with its whole report, or with a null $1 a page of them without their actions.
SELECT id, state, error, created, "by", dry_run,
       (CASE WHEN $1::text IS NULL THEN report - 'actions' ELSE report END)::json AS report,
       state = 'running' AND touched < now() - interval '30 seconds' AS abandoned,
       state = 'done' AND dry_run AND EXISTS (
           SELECT FROM jsonb_to_recordset(report -> 'actions')
                       AS shown(tenant text, agent text, lesson_id text, revision jsonb)
           LEFT JOIN agents a ON (a.tenant, a.name) = (shown.tenant, shown.agent)
           LEFT JOIN lessons l ON (l.agent_id, l.id) = (a.id, shown.lesson_id) AND l.current
           WHERE l.state -> 'revision' IS DISTINCT FROM shown.revision
       ) AS stale
FROM jobs WHERE $1 IS NULL OR id = $1
ORDER BY created DESC, id LIMIT $2 OFFSET $3

-- name: count
SELECT count(*) FROM jobs

-- name: forget
DELETE FROM jobs
