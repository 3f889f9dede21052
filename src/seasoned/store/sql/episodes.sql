-- An episode is a kind with its newest lesson. The other statements here begin with this one.

-- name: episodes
-- The kinds of agent $1, each with the few lessons that may be its newest: of its own, current or
-- not, and of those that a merge made serve it. $2 may name the standing that they must have.
WITH episodes AS NOT MATERIALIZED (
    SELECT k.*, ARRAY(
        SELECT l.state FROM unnest(ARRAY[true, false]) AS is_current, LATERAL (
            SELECT state FROM lessons
            WHERE agent_id = $1 AND current = is_current AND episode = k.id
              AND listed AND held IS NULL AND review = coalesce($2, review)
            ORDER BY last_seen DESC, (state -> 'order' ->> 1)::bigint DESC, id DESC LIMIT 1
        ) l
        UNION ALL
        SELECT state FROM lessons
        WHERE agent_id = $1 AND cardinality(kinds) > 1 AND k.name = ANY(kinds[2:])
          AND source = 'work' AND k.source = 'work'
          AND listed AND held IS NULL AND review = coalesce($2, review)
    ) AS lessons
    FROM kinds k WHERE agent_id = $1
)

-- name: by_id
SELECT state, lessons FROM episodes WHERE id = $3

-- name: page
-- With the count of all that fit. One row even if the page is empty. An episode with no lesson
-- counts as unconfirmed.
, fitting AS (
    SELECT id, last_seen FROM episodes e
    WHERE listed AND ($3::text IS NULL OR outcome = $3)
      AND ($2 IS NULL OR cardinality(lessons) > 0 OR ($2 = 'unconfirmed' AND NOT EXISTS (
          SELECT FROM lessons WHERE agent_id = $1 AND current IN (true, false) AND episode = e.id
            AND listed AND held IS NULL
      )))
)
SELECT e.state, e.lessons, total FROM (SELECT count(*) AS total FROM fitting) counted
LEFT JOIN (SELECT * FROM fitting ORDER BY last_seen DESC, id LIMIT $4 OFFSET $5) page ON true
LEFT JOIN LATERAL (SELECT state, lessons FROM episodes WHERE id = page.id OFFSET 0) e ON true
ORDER BY page.last_seen DESC, page.id
