-- name: add
-- Sorted, so that two batches cannot wait for each other's rows.
WITH spent AS (
    SELECT tenant, (now() AT TIME ZONE 'UTC')::date AS day, agent, model, sum(calls) AS calls,
           sum(prompt_tokens) AS prompt_tokens, sum(completion_tokens) AS completion_tokens,
           sum(cached_tokens) AS cached_tokens
    FROM json_populate_recordset(NULL::spend, $1)
    GROUP BY tenant, agent, model
), totals AS (
    INSERT INTO daily_tokens AS d
    SELECT tenant, day, sum(prompt_tokens + completion_tokens) FROM spent GROUP BY 1, 2 ORDER BY 1
    ON CONFLICT (tenant, day) DO UPDATE SET tokens = d.tokens + excluded.tokens
)
INSERT INTO spend AS s SELECT * FROM spent ORDER BY tenant, agent, model
ON CONFLICT (tenant, day, agent, model) DO UPDATE SET
    calls = s.calls + excluded.calls,
    prompt_tokens = s.prompt_tokens + excluded.prompt_tokens,
    completion_tokens = s.completion_tokens + excluded.completion_tokens,
    cached_tokens = s.cached_tokens + excluded.cached_tokens

-- name: today
SELECT tenant, tokens FROM daily_tokens
WHERE tenant = ANY($1::text[]) AND day = (now() AT TIME ZONE 'UTC')::date

-- name: report
SELECT tenant, coalesce(f.name, agent) AS agent, model, sum(calls)::bigint AS calls,
       sum(prompt_tokens)::bigint AS prompt_tokens,
       sum(completion_tokens)::bigint AS completion_tokens,
       sum(cached_tokens)::bigint AS cached_tokens
FROM spend LEFT JOIN former_names f ON f.former = agent
WHERE ($1::text IS NULL OR tenant = $1) AND day BETWEEN $2 AND $3
GROUP BY 1, 2, 3
ORDER BY sum(prompt_tokens + completion_tokens) DESC, 1, 2, 3
