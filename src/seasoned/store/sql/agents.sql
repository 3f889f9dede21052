-- name: find
-- Who a name is in a tenant: its id if it has one, and all its names, the current one first.
SELECT a.id, a.version, n.name,
       ARRAY(SELECT former FROM former_names WHERE name = n.name ORDER BY former) AS formers,
       (SELECT coalesce(max(id), 0) FROM redactions) AS redactions
FROM (SELECT coalesce((SELECT name FROM former_names WHERE former = $2), $2) AS name) n
LEFT JOIN agents a ON a.tenant = $1 AND a.name = n.name

-- name: create
-- Sorted, so that two batches cannot wait for each other's new rows. A row that is not committed
-- yet cannot be skipped, so its maker holds an advisory lock, which with $3 others do not wait for.
INSERT INTO agents (tenant, name)
SELECT tenant, name FROM (
    SELECT DISTINCT w.tenant, coalesce(f.name, w.name) AS name
    FROM unnest($1::text[], $2::text[]) AS w(tenant, name)
    LEFT JOIN former_names f ON f.former = w.name
    WHERE (SELECT id FROM agents WHERE tenant = w.tenant AND name = coalesce(f.name, w.name)) IS NULL
    ORDER BY 1, 2 OFFSET 0
) new
WHERE CASE WHEN $3 THEN pg_try_advisory_xact_lock(hashtext(tenant), hashtext(name))
           ELSE pg_advisory_xact_lock(hashtext(tenant), hashtext(name)) IS NOT NULL END
ON CONFLICT DO NOTHING

-- name: lock_free
-- Locks those that no other transaction holds, and waits for none.
SELECT a.*, w.name AS asked
FROM unnest($1::text[], $2::text[]) AS w(tenant, name)
LEFT JOIN former_names f ON f.former = w.name,
LATERAL (SELECT * FROM agents WHERE tenant = w.tenant AND name = coalesce(f.name, w.name)
         FOR NO KEY UPDATE SKIP LOCKED) a

-- name: lock
-- Sorted, so that two batches cannot wait for each other's locks.
SELECT a.*, w.asked
FROM (
    SELECT tenant, w.name AS asked, coalesce(f.name, w.name) AS name
    FROM unnest($1::text[], $2::text[]) AS w(tenant, name)
    LEFT JOIN former_names f ON f.former = w.name
    ORDER BY 1, 3
) w,
LATERAL (SELECT * FROM agents WHERE tenant = w.tenant AND name = w.name FOR NO KEY UPDATE) a

-- name: every
SELECT a.*, ARRAY(SELECT former FROM former_names WHERE name = a.name ORDER BY former) AS formers
FROM agents a
WHERE $1::text IS NULL OR tenant = $1
ORDER BY tenant, name

-- name: former_names
SELECT former, name FROM former_names

-- name: reserve
WITH chained AS (UPDATE former_names SET name = $2 WHERE name = $1)
INSERT INTO former_names VALUES ($1, $2)

-- name: lock_id
SELECT * FROM agents WHERE id = $1 FOR NO KEY UPDATE

-- name: lock_names
SELECT pg_advisory_xact_lock(hashtext('seasoned.renames'))

-- name: rename
-- Renames the agent wherever the new name is free, and counts the tenants where it is not.
WITH renamed AS (
    UPDATE agents a SET name = $2
    WHERE name = $1 AND NOT EXISTS (SELECT FROM agents WHERE tenant = a.tenant AND name = $2)
)
SELECT count(*) FROM agents old JOIN agents new USING (tenant) WHERE old.name = $1 AND new.name = $2

-- name: under_former_names
SELECT a.tenant, a.id, f.name FROM agents a JOIN former_names f ON f.former = a.name ORDER BY a.id

-- name: absorb
-- Hands the record and the events of agent $1 to agent $2, and drops what was derived.
WITH entries AS (UPDATE record SET agent_id = $2 WHERE agent_id = $1),
     states AS (UPDATE events SET agent_id = $2 WHERE agent_id = $1),
     salts AS (INSERT INTO imported_salts SELECT $2, salt, tenant FROM imported_salts
               WHERE agent_id = $1 ON CONFLICT DO NOTHING),
     keys AS (DELETE FROM lookup_keys WHERE agent_id = $1),
     items AS (DELETE FROM work_items WHERE agent_id = $1)
DELETE FROM agents WHERE id = $1
