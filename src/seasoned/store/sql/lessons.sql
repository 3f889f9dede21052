-- name: of_kinds
-- For each agent ($1) and kind ($2, with its lookup key $3): whether it has an episode, and its
-- lessons that changed after version $4. If the agent was rebuilt since, or nothing is known yet,
-- all that a judge may see.
SELECT a.version, since.version < 0 AS whole,
       EXISTS (
           SELECT FROM lookup_keys k JOIN kinds USING (agent_id, id)
           WHERE agent_id = w.agent_id AND key = w.key AND listed
       ) AS known,
       ARRAY(
           SELECT state FROM lessons
           WHERE agent_id = w.agent_id AND version > since.version
             AND source = 'work' AND w.kind = ANY(kinds)
             AND (since.version >= 0 OR current OR review = 'retired' OR state -> 'with_kind' = 'true')
           ORDER BY review = 'retired', last_seen DESC
           LIMIT CASE WHEN since.version < 0 THEN 500 END
       ) AS lessons
FROM unnest($1::bigint[], $2::text[], $3::uuid[], $4::bigint[])
     WITH ORDINALITY AS w(agent_id, kind, key, version, place)
LEFT JOIN LATERAL (SELECT * FROM agents WHERE id = w.agent_id LIMIT 1) a ON true,
LATERAL (
    SELECT CASE WHEN w.version BETWEEN a.rebuilt AND a.version THEN w.version ELSE -1 END AS version
    OFFSET 0
) since
ORDER BY w.place

-- name: live
SELECT state FROM lessons
WHERE agent_id = $1 AND current AND held IS NULL AND ($2::text IS NULL OR source = $2)
  AND ($3::text IS NULL OR $3 = ANY(kinds))
ORDER BY last_seen DESC, id

-- name: decisions
SELECT state FROM lessons WHERE agent_id = $1 AND current AND source = 'decision'
UNION ALL (
    SELECT state FROM lessons
    WHERE agent_id = $1 AND NOT current AND review = 'retired' AND source = 'decision' AND listed
    ORDER BY last_seen DESC LIMIT 20
)

-- name: untidy
SELECT a.tenant, a.name, k.name, k.judged - k.tidied FROM kinds k JOIN agents a ON a.id = k.agent_id
WHERE k.judged - k.tidied >= 20 AND k.source = 'work' ORDER BY 4 DESC

-- name: tidied
UPDATE kinds SET tidied = tidied + $3 WHERE agent_id = $1 AND source = 'work' AND name = $2
