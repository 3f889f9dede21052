-- How many events there are of each sort, so that neither a count nor a list reads them all.
CREATE TABLE event_counts (
    tenant text NOT NULL,               -- empty for none, like `reason`
    agent_id bigint NOT NULL,           -- 0 for none
    type text NOT NULL,
    state text NOT NULL,
    reason text NOT NULL,
    events bigint NOT NULL,
    PRIMARY KEY (tenant, agent_id, type, state, reason)
) WITH (fillfactor = 70);
CREATE INDEX event_counts_of_agent ON event_counts (agent_id);

INSERT INTO event_counts
SELECT coalesce(tenant, ''), coalesce(agent_id, 0), type, state, coalesce(reason, ''), count(*)
FROM events GROUP BY 1, 2, 3, 4, 5;

-- Sorted, so that two statements cannot wait for each other's rows. Events are only ever added or
-- changed, but for the row of a message that has become readable.
CREATE FUNCTION count_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO event_counts AS c
        SELECT coalesce(tenant, ''), coalesce(agent_id, 0), type, state, coalesce(reason, ''), count(*)
        FROM new_rows GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
        ON CONFLICT ON CONSTRAINT event_counts_pkey DO UPDATE SET events = c.events + excluded.events;
    ELSIF TG_OP = 'UPDATE' THEN
        INSERT INTO event_counts AS c
        SELECT coalesce(tenant, ''), coalesce(agent_id, 0), type, state, coalesce(reason, ''), sum(n)
        FROM (SELECT *, 1 AS n FROM new_rows UNION ALL SELECT *, -1 FROM old_rows) changed
        GROUP BY 1, 2, 3, 4, 5 HAVING sum(n) <> 0 ORDER BY 1, 2, 3, 4, 5
        ON CONFLICT ON CONSTRAINT event_counts_pkey DO UPDATE SET events = c.events + excluded.events;
    ELSE
        UPDATE event_counts c SET events = c.events - gone.events FROM (
            SELECT coalesce(tenant, '') AS tenant, coalesce(agent_id, 0) AS agent_id, type, state,
                   coalesce(reason, '') AS reason, count(*) AS events
            FROM old_rows GROUP BY 1, 2, 3, 4, 5
        ) gone
        WHERE (c.tenant, c.agent_id, c.type, c.state, c.reason)
            = (gone.tenant, gone.agent_id, gone.type, gone.state, gone.reason);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER count_added AFTER INSERT ON events REFERENCING NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_events();
CREATE TRIGGER count_changed AFTER UPDATE ON events
REFERENCING NEW TABLE AS new_rows OLD TABLE AS old_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_events();
CREATE TRIGGER count_removed AFTER DELETE ON events REFERENCING OLD TABLE AS old_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_events();

CREATE INDEX events_of_agent ON events (agent_id, state, at);
CREATE INDEX events_of_nobody ON events (state, at) WHERE tenant IS NULL;
