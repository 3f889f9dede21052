-- name: lacking
-- Before the first migration it takes the right to create tables, and after it the right to use them.
SELECT 'CREATE on the schema' AS lacking
WHERE to_regclass('migrations') IS NULL
  AND NOT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)
UNION ALL
SELECT privilege || ' on its tables'
FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
WHERE relkind = 'r' AND relname IN ('migrations', 'agents', 'events', 'record', 'lessons')
  AND pg_table_is_visible(oid) AND NOT has_table_privilege(oid, privilege)
GROUP BY privilege
UNION ALL
SELECT 'a server that takes writes' WHERE current_setting('transaction_read_only')::boolean
