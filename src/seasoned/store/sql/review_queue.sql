-- name: suspects
-- The live lessons whose runs since a person last confirmed them worked less often than the rest
-- of their kind's, or of their agent's where the kind has no others. With those four counts.
WITH work AS (
    SELECT k.agent_id, k.id, k.runs, k.worked, (sum(k.runs) OVER agent)::bigint AS all_runs,
           (sum(k.worked) OVER agent)::bigint AS all_worked
    FROM agents a JOIN kinds k ON k.agent_id = a.id
    WHERE a.tenant = $1 AND k.source = 'work' WINDOW agent AS (PARTITION BY k.agent_id)
)
SELECT * FROM (
    SELECT l.agent_id, l.id, l.worked, l.runs,
           greatest(0, CASE WHEN k.runs > l.runs THEN k.worked ELSE total.all_worked END - l.worked) AS rest_worked,
           CASE WHEN k.runs > l.runs THEN k.runs ELSE total.all_runs END - l.runs AS rest
    FROM (SELECT DISTINCT agent_id, all_runs, all_worked FROM work) total
    JOIN lessons l ON l.agent_id = total.agent_id AND l.current AND l.held IS NULL AND l.worked < l.runs
    LEFT JOIN work k ON (k.agent_id, k.id) = (l.agent_id, l.episode)
) counted
WHERE rest > 0 AND worked * rest < rest_worked * runs

-- name: page
-- $2 and $3 are the agents and ids of the failing lessons. One row even if the page is empty.
WITH queued AS (
    SELECT * FROM (
        SELECT a.name, l.agent_id, l.id, l.runs, l.review, l.last_seen,
               CASE WHEN (l.agent_id, l.id) IN (SELECT * FROM unnest($2::bigint[], $3::text[]))
                    THEN 'failing' WHEN contradicted THEN 'contradicted'
                    WHEN held IS NOT NULL THEN 'held' ELSE nullif(review, 'confirmed') END AS needs
        FROM agents a JOIN lessons l ON l.agent_id = a.id AND l.current
        WHERE a.tenant = $1 AND ($4::bigint IS NULL OR a.id = $4)
          AND ($5::text IS NULL OR $5 = ANY(kinds))
          AND ($6::text IS NULL OR coalesce(state ->> 'basis', 'observed') = $6)
          AND ($7::text IS NULL OR strpos(lower(state ->> 'text'), lower($7)) > 0)
    ) current WHERE needs = coalesce($8, needs)
), page AS (
    SELECT *, row_number() OVER (ORDER BY
        CASE $9 WHEN 'priority' THEN
            CASE WHEN needs = 'failing' THEN 0 WHEN needs = 'contradicted' THEN 1
                 WHEN needs = 'held' THEN 3 WHEN runs > 0 THEN 2 ELSE 4 END END,
        CASE WHEN $9 IN ('priority', 'given') THEN runs END DESC,
        CASE $9 WHEN 'priority' THEN review = 'repeated' END DESC,
        CASE $9 WHEN 'oldest' THEN last_seen END, last_seen DESC, id
    ) AS place
    FROM queued ORDER BY place LIMIT $10 OFFSET $11
)
SELECT total, page.agent_id, page.name, page.needs, l.state
FROM (SELECT count(*) AS total FROM queued) counted LEFT JOIN page ON true
LEFT JOIN lessons l ON (l.agent_id, l.id) = (page.agent_id, page.id)
ORDER BY place
