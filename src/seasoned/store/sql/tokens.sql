-- name: create
INSERT INTO tokens (id, name, role, tenant, agent, digest) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (name) WHERE revoked IS NULL DO NOTHING
RETURNING true

-- name: find
SELECT * FROM tokens WHERE id = $1 AND revoked IS NULL

-- name: every
SELECT * FROM tokens ORDER BY created

-- name: revoke
UPDATE tokens SET revoked = now() WHERE name = $1 AND revoked IS NULL RETURNING true
