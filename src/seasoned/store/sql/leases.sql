-- name: take
INSERT INTO leases AS l VALUES ($1, $2, now() + interval '15 seconds')
ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, until = excluded.until
WHERE l.until < now() OR l.holder = excluded.holder
RETURNING true

-- name: give_back
DELETE FROM leases WHERE name = $1 AND holder = $2
