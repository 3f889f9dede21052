-- name: start
WITH old AS (DELETE FROM jobs WHERE touched < now() - interval '7 days')
INSERT INTO jobs (id, state) VALUES ($1, 'running')

-- name: touch
UPDATE jobs SET state = $2, report = $3::json, error = $4, touched = now() WHERE id = $1

-- name: find
SELECT id, state, report::json, error,
       state = 'running' AND touched < now() - interval '30 seconds' AS abandoned
FROM jobs WHERE id = $1

-- name: forget
DELETE FROM jobs
