SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.delete_unused_vector() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM vectors WHERE agent_id = OLD.agent_id AND digest = OLD.digest AND NOT EXISTS (
        SELECT FROM vector_uses WHERE agent_id = OLD.agent_id AND digest = OLD.digest
    );
    RETURN NULL;
END $$;
CREATE TABLE public.agents (
    id bigint NOT NULL,
    tenant text NOT NULL,
    name text NOT NULL,
    live integer DEFAULT 0 NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    lessons integer DEFAULT 0 NOT NULL,
    rebuilt bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='70');
ALTER TABLE public.agents ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.agents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.audit (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    action text NOT NULL,
    by text NOT NULL,
    detail jsonb NOT NULL
);
ALTER TABLE public.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.daily_tokens (
    tenant text NOT NULL,
    day date NOT NULL,
    tokens bigint NOT NULL
);
CREATE TABLE public.deferred (
    key uuid NOT NULL,
    lane uuid NOT NULL,
    model text,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone NOT NULL,
    attempts integer DEFAULT 1 NOT NULL,
    payload text NOT NULL,
    timeouts integer DEFAULT 0 NOT NULL,
    awaits uuid
);
CREATE TABLE public.episodes (
    agent_id bigint NOT NULL,
    id text NOT NULL,
    tenant text NOT NULL,
    source text NOT NULL,
    review text NOT NULL,
    outcome text NOT NULL,
    live boolean NOT NULL,
    vacant boolean NOT NULL,
    urgency smallint,
    merged_into text,
    last_seen timestamp with time zone NOT NULL,
    version bigint NOT NULL,
    texts text NOT NULL,
    embedded text DEFAULT ''::text NOT NULL,
    state jsonb NOT NULL,
    lesson_id text
)
WITH (autovacuum_vacuum_scale_factor='0.05');
CREATE TABLE public.erasures (
    tenant text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.events (
    key uuid NOT NULL,
    type text NOT NULL,
    tenant text,
    agent_id bigint,
    state text NOT NULL,
    reason text,
    cause text,
    topic text,
    partition integer,
    "offset" bigint,
    "time" timestamp with time zone NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    ticket uuid,
    status text,
    held_out boolean,
    resent boolean,
    CONSTRAINT events_state_check CHECK ((state = ANY (ARRAY['filed'::text, 'skipped'::text, 'deferred'::text, 'failed'::text])))
);
CREATE TABLE public.forgotten (
    key uuid NOT NULL,
    tenant text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.former_names (
    former text NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.imported_salts (
    agent_id bigint NOT NULL,
    salt bytea NOT NULL
);
CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    salt bytea NOT NULL,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);
CREATE TABLE public.jobs (
    id text NOT NULL,
    state text NOT NULL,
    touched timestamp with time zone DEFAULT now() NOT NULL,
    report jsonb,
    error text,
    created timestamp with time zone DEFAULT now() NOT NULL,
    by text,
    dry_run boolean DEFAULT true NOT NULL,
    versions numeric,
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text])))
);
CREATE TABLE public.kinds (
    agent_id bigint NOT NULL,
    kind text NOT NULL,
    lessons integer NOT NULL,
    untidied integer DEFAULT 0 NOT NULL
)
WITH (fillfactor='70');
CREATE UNLOGGED TABLE public.leases (
    name uuid NOT NULL,
    holder uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE public.lessons (
    agent_id bigint NOT NULL,
    id text NOT NULL,
    tenant text NOT NULL,
    source text NOT NULL,
    kinds text[] NOT NULL,
    review text NOT NULL,
    rank smallint NOT NULL,
    live boolean NOT NULL,
    vacant boolean NOT NULL,
    urgency smallint,
    episode text NOT NULL,
    archived boolean NOT NULL,
    replaced_by text,
    merged_into text,
    last_seen timestamp with time zone NOT NULL,
    version bigint NOT NULL,
    texts text NOT NULL,
    embedded text DEFAULT ''::text NOT NULL,
    state jsonb NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.05');
CREATE TABLE public.lookup_keys (
    agent_id bigint NOT NULL,
    key text NOT NULL,
    id text NOT NULL
);
CREATE TABLE public.migrations (
    name text NOT NULL,
    checksum text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.pauses (
    tenant text NOT NULL,
    agent text NOT NULL
);
CREATE TABLE public.pieces (
    agent_id bigint NOT NULL,
    key uuid NOT NULL,
    piece jsonb NOT NULL
);
CREATE TABLE public.plan_items (
    plan text NOT NULL,
    key uuid NOT NULL,
    tenant text NOT NULL,
    agent text NOT NULL,
    source text NOT NULL,
    item jsonb NOT NULL
);
CREATE TABLE public.plans (
    id text NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    state text NOT NULL,
    options jsonb NOT NULL,
    ends jsonb NOT NULL,
    CONSTRAINT plans_state_check CHECK ((state = ANY (ARRAY['judging'::text, 'ready'::text, 'applied'::text])))
);
CREATE TABLE public.record (
    agent_id bigint NOT NULL,
    seq bigint NOT NULL,
    tenant text NOT NULL,
    entry jsonb NOT NULL,
    what text GENERATED ALWAYS AS ((entry ->> 'what'::text)) STORED,
    episode text GENERATED ALWAYS AS ((entry ->> 'episode'::text)) STORED,
    event uuid GENERATED ALWAYS AS (((entry ->> 'event'::text))::uuid) STORED
);
ALTER TABLE public.record ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.record_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.redactions (
    id bigint NOT NULL,
    fingerprint jsonb NOT NULL,
    tenant text
);
ALTER TABLE public.redactions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.redactions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.spend (
    tenant text NOT NULL,
    day date NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    calls bigint NOT NULL,
    prompt_tokens bigint NOT NULL,
    completion_tokens bigint NOT NULL
);
CREATE TABLE public.tokens (
    id text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    tenant text,
    agent text,
    digest bytea NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    revoked timestamp with time zone,
    CONSTRAINT tokens_check CHECK (((tenant IS NULL) = (role = 'owner'::text))),
    CONSTRAINT tokens_check1 CHECK (((agent IS NOT NULL) = (role = 'agent'::text))),
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'operator'::text, 'agent'::text])))
);
CREATE TABLE public.vector_uses (
    agent_id bigint NOT NULL,
    digest uuid NOT NULL,
    episode text,
    lesson text,
    CONSTRAINT vector_uses_check CHECK (((episode IS NULL) <> (lesson IS NULL)))
);
CREATE TABLE public.vectors (
    agent_id bigint NOT NULL,
    digest uuid NOT NULL,
    embedder text NOT NULL,
    vector bytea NOT NULL
);
ALTER TABLE ONLY public.vectors ALTER COLUMN vector SET STORAGE EXTERNAL;
CREATE TABLE public.weekly_outcomes (
    agent_id bigint NOT NULL,
    week date NOT NULL,
    kind text NOT NULL,
    outcome text NOT NULL,
    pieces integer NOT NULL
)
WITH (fillfactor='70');
INSERT INTO public.agents OVERRIDING SYSTEM VALUE VALUES
	(1, 'default', 'clerk', 9, 25, 9, 23),
	(2, 'default', 'boss', 1, 2, 1, 0),
	(3, 'default', 'editor', 1, 3, 1, 3),
	(4, 'default', 'night_clerk', 0, 0, 0, 0);
INSERT INTO public.audit OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-12-31 02:37:35.083844+00', 'forget', 'admin', '{"tenant": "default"}'),
	(2, '2026-12-31 02:37:38.288619+00', 'replay', 'operator', '{"plan": "884346131c23", "events": 2, "undo_blame": false}'),
	(3, '2026-12-31 02:37:39.5924+00', 'redact', 'admin', '{"characters": 12}');
INSERT INTO public.daily_tokens VALUES
	('default', '2026-12-31', 18692);
INSERT INTO public.deferred VALUES
	('88e18eb5-3e2b-3b30-0f93-8a1e33bbad67', '95b5d004-0507-a55a-7d66-d1427ae19ced', 'sleepy', '2026-12-31 02:37:40.120288+00', '2026-12-31 02:37:41.120288+00', 1, '{"case":{"key":"88e18eb53e2b3b300f938a1e33bbad67","ticket":null,"stamp":["2026-12-31T02:37:39.715515Z",19],"kind":"reorder","event":{"id":"masked","agent":"night_clerk","time":null,"tenant":"default","origin":"work","ticket":null,"subject":null,"responsibility":"reorder","labels":[],"type":"run-result","title":null,"input":null,"steps":[],"output":"cueeh","status":null,"failure":null,"recalled":[],"context":null,"expected":null},"run":null,"subject":"91df60f1ccef53f2dc1e573f7339867e"},"fate":{"key":"88e18eb53e2b3b300f938a1e33bbad67","type":"run-result","state":"deferred","time":"2026-12-31T02:37:39.715515Z","tenant":"default","reason":"model_unavailable","cause":"the provider failed (HTTP 503)","topic":"t5b6c94356e-mesh.run-result","partition":1,"offset":19,"ticket":null,"status":null,"held_out":null,"run":null},"arrived":"2026-12-31T02:37:39.715515Z","traceparent":null}', 0, NULL),
	('f0090b24-6820-ed5f-76a9-b5b990cb9a3e', '95b5d004-0507-a55a-7d66-d1427ae19ced', 'sleepy', '2026-12-31 02:37:40.168222+00', '2026-12-31 02:37:41.168222+00', 1, '{"case":{"key":"f0090b246820ed5f76a9b5b990cb9a3e","ticket":null,"stamp":["2026-12-31T02:37:40.143192Z",1],"kind":null,"event":{"id":"masked","agent":"night_clerk","time":null,"tenant":"default","origin":"work","ticket":null,"subject":null,"responsibility":null,"labels":[],"type":"feedback","run":"masked","score":"bad","comment":"cueej","correction":null},"run":"88e18eb53e2b3b300f938a1e33bbad67","subject":null},"fate":{"key":"f0090b246820ed5f76a9b5b990cb9a3e","type":"feedback","state":"deferred","time":"2026-12-31T02:37:40.143192Z","tenant":"default","reason":"work_not_seen","cause":null,"topic":"t5b6c94356e-mesh.feedback","partition":1,"offset":1,"ticket":null,"status":"failed","held_out":null,"run":"88e18eb53e2b3b300f938a1e33bbad67"},"arrived":"2026-12-31T02:37:40.143192Z","traceparent":null}', 0, '88e18eb5-3e2b-3b30-0f93-8a1e33bbad67');
INSERT INTO public.episodes VALUES
	(1, '7efee2e6-ab0c-1b9f-0f5e-03958928ebe5', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-12-31 02:37:33.345339+00', 23, '0bf81601d80114f0373ffa84ac870f0b', '', '{"id": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "cases": ["A question about damage."], "kinds": ["damage"], "steps": ["look up damage"], "lesson": "Get a picture of the damage first.", "review": "unconfirmed", "source": "work", "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "replaced": false, "reviewed": false, "revision": 2, "last_seen": "2026-12-31T02:37:33.345339Z", "lesson_id": "1d6d5e6e-70df-ae59-6f37-51e495516b2c", "first_seen": "2026-12-31T02:37:33.220906Z", "merged_into": null, "steps_piece": "e21db22913ef83f10fc69f7650a9b26a", "steps_stamp": ["2026-12-31T02:37:33.345339Z", 7], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:33.345339Z", 7], "steps_worked": true, "outcome_piece": "e21db22913ef83f10fc69f7650a9b26a", "outcome_stamp": ["2026-12-31T02:37:33.345339Z", 7], "contradictions": 0}', '1d6d5e6e-70df-ae59-6f37-51e495516b2c'),
	(1, '6100ef97-fdf4-b3a4-f16f-d5c5849ed76a', 'default', 'work', 'confirmed', 'worked', true, false, 0, NULL, '2026-12-31 02:37:33.451382+00', 23, 'c9ef310cf41d626fba4ee0990d945d9a', '', '{"id": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "cases": ["A question about complaint."], "kinds": ["complaint"], "steps": ["look up complaint"], "lesson": "Apologise before explaining.", "review": "confirmed", "source": "work", "entries": 3, "filings": 1, "outcome": "worked", "archived": false, "disputed": true, "outcomes": {"worked": 1}, "replaced": false, "reviewed": true, "revision": 3, "last_seen": "2026-12-31T02:37:33.451382Z", "lesson_id": "aa193ec5-bb5f-effa-9d96-7018e0ebc671", "first_seen": "2026-12-31T02:37:33.451382Z", "merged_into": null, "steps_piece": "53effc16b5301faa5f8e927a7bcf5642", "steps_stamp": ["2026-12-31T02:37:33.451382Z", 8], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:33.451382Z", 8], "steps_worked": true, "outcome_piece": "53effc16b5301faa5f8e927a7bcf5642", "outcome_stamp": ["2026-12-31T02:37:33.451382Z", 8], "contradictions": 1}', 'aa193ec5-bb5f-effa-9d96-7018e0ebc671'),
	(1, 'd3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c', 'default', 'work', 'retired', 'worked', false, false, NULL, NULL, '2026-12-31 02:37:34.522874+00', 23, 'dacf93d2a634f0e30a74bb8be2886ae7', '', '{"id": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "cases": ["A question about returns."], "kinds": ["returns"], "steps": ["look up returns"], "lesson": "Take returns for a year.", "review": "retired", "source": "work", "entries": 4, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "replaced": false, "reviewed": true, "revision": 4, "last_seen": "2026-12-31T02:37:34.522874Z", "lesson_id": "d044c062-699e-c44a-8350-8b95bcd00e5f", "first_seen": "2026-12-31T02:37:34.352110Z", "merged_into": null, "steps_piece": "f1476ce6c79e7e461d4e0da96fdb3acb", "steps_stamp": ["2026-12-31T02:37:34.522874Z", 14], "has_had_many": true, "lesson_stamp": ["2026-12-31T02:37:34.522874Z", 14], "steps_worked": true, "outcome_piece": "f1476ce6c79e7e461d4e0da96fdb3acb", "outcome_stamp": ["2026-12-31T02:37:34.522874Z", 14], "contradictions": 0}', 'd044c062-699e-c44a-8350-8b95bcd00e5f'),
	(1, '7d6ac10e-093d-016b-38f3-51fe1550ca22', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-12-31 02:37:31.552001+00', 23, 'c09d12fb11ecc4c84abe90a1de593168', '', '{"id": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "cases": ["A question about shipping.", "A question about delivery."], "kinds": ["shipping", "delivery"], "steps": ["look up delivery"], "lesson": "Check the postcode before booking a courier.", "review": "unconfirmed", "source": "work", "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "replaced": false, "reviewed": false, "revision": 2, "last_seen": "2026-12-31T02:37:31.552001Z", "lesson_id": "c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb", "first_seen": "2026-12-31T02:37:28.968476Z", "merged_into": null, "steps_piece": "a950a8a1e3d3d90c144b6d067139212f", "steps_stamp": ["2026-12-31T02:37:31.552001Z", 1], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:28.968476Z", 0], "steps_worked": true, "outcome_piece": "a950a8a1e3d3d90c144b6d067139212f", "outcome_stamp": ["2026-12-31T02:37:31.552001Z", 1], "contradictions": 0}', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313', 'default', 'work', 'unconfirmed', 'worked', false, false, NULL, '7d6ac10e-093d-016b-38f3-51fe1550ca22', '2026-12-31 02:37:31.552001+00', 23, '230e7054e7ebde0a17fd6407a61a6153', '', '{"id": "fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313", "cases": ["A question about delivery."], "kinds": ["delivery"], "steps": ["look up delivery"], "lesson": "Look up the postal code before a courier is booked.", "review": "unconfirmed", "source": "work", "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {}, "replaced": false, "reviewed": false, "revision": 2, "last_seen": "2026-12-31T02:37:31.552001Z", "lesson_id": "1f18f293-8c07-45ca-a8f4-ca7970d8e653", "first_seen": "2026-12-31T02:37:31.552001Z", "merged_into": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "steps_piece": "a950a8a1e3d3d90c144b6d067139212f", "steps_stamp": ["2026-12-31T02:37:31.552001Z", 1], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:31.552001Z", 1], "steps_worked": true, "outcome_piece": "a950a8a1e3d3d90c144b6d067139212f", "outcome_stamp": ["2026-12-31T02:37:31.552001Z", 1], "contradictions": 0}', '1f18f293-8c07-45ca-a8f4-ca7970d8e653'),
	(1, 'ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa', 'default', 'work', 'unconfirmed', 'failed', true, false, 2, NULL, '2026-12-31 02:37:32.804269+00', 23, '814f73df4c4aa59781688581ee0334eb', '', '{"id": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "cases": ["A question about refund."], "kinds": ["refund"], "steps": ["look up refund"], "lesson": "Ask [name]''s kind of customer for the order number.", "review": "unconfirmed", "source": "work", "entries": 5, "filings": 5, "outcome": "failed", "archived": false, "disputed": false, "outcomes": {"failed": 1, "worked": 3}, "replaced": false, "reviewed": false, "revision": 5, "last_seen": "2026-12-31T02:37:32.804269Z", "lesson_id": "11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe", "first_seen": "2026-12-31T02:37:32.140890Z", "merged_into": null, "steps_piece": "112fd1ab555f60cbde14eea589ed416f", "steps_stamp": ["2026-12-31T02:37:32.804269Z", 5], "has_had_many": true, "lesson_stamp": ["2026-12-31T02:37:33.029584Z", 0], "steps_worked": false, "outcome_piece": "112fd1ab555f60cbde14eea589ed416f", "outcome_stamp": ["2026-12-31T02:37:32.804269Z", 5], "contradictions": 0}', '11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe'),
	(1, '78c952b5-7833-f0cf-a44d-1fd9d83ec4c2', 'default', 'work', 'unconfirmed', 'failed', true, false, 2, NULL, '2026-12-31 02:37:33.916048+00', 23, 'f9de6e237db01d5bd6d5aed744b74915', '', '{"id": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "cases": ["A question about complaint."], "kinds": ["complaint"], "steps": ["look up complaint"], "lesson": "Name a day for the fix.", "review": "unconfirmed", "source": "work", "entries": 2, "filings": 2, "outcome": "failed", "archived": false, "disputed": false, "outcomes": {"failed": 1, "worked": 1}, "replaced": false, "reviewed": false, "revision": 1, "last_seen": "2026-12-31T02:37:33.916048Z", "lesson_id": "388dafd9-773d-9c20-8f9b-6cb9956484bf", "first_seen": "2026-12-31T02:37:33.686019Z", "merged_into": null, "steps_piece": "e2382418fafd1d6995464deed8a1c634", "steps_stamp": ["2026-12-31T02:37:33.686019Z", 9], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:33.686019Z", 9], "steps_worked": true, "outcome_piece": "6ad8eb30373dc05866fa9dfbe43f19e0", "outcome_stamp": ["2026-12-31T02:37:33.916048Z", 10], "contradictions": 0}', '388dafd9-773d-9c20-8f9b-6cb9956484bf'),
	(1, 'eb544468-c032-cf25-e711-ec5144a6667f', 'default', 'work', 'retired', 'worked', false, false, NULL, NULL, '2026-12-31 02:37:34.018962+00', 23, '389a22cad0d87c4e961e8b19764a7255', '', '{"id": "eb544468-c032-cf25-e711-ec5144a6667f", "cases": ["A question about discount."], "kinds": ["discount"], "steps": ["look up discount"], "lesson": "Give a voucher to anyone who asks.", "review": "retired", "source": "work", "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "replaced": false, "reviewed": true, "revision": 2, "last_seen": "2026-12-31T02:37:34.018962Z", "lesson_id": "34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b", "first_seen": "2026-12-31T02:37:34.018962Z", "merged_into": null, "steps_piece": "35883a38577863bd1c38dd7d4e567c56", "steps_stamp": ["2026-12-31T02:37:34.018962Z", 11], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:34.018962Z", 11], "steps_worked": true, "outcome_piece": "35883a38577863bd1c38dd7d4e567c56", "outcome_stamp": ["2026-12-31T02:37:34.018962Z", 11], "contradictions": 0}', '34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b'),
	(1, '778d5862-43a7-33f4-762d-da317cb0a5bb', 'default', 'work', 'unconfirmed', 'failed', true, false, NULL, NULL, '2026-12-31 02:37:34.965928+00', 23, 'f42bd7064b4b341b81b55a141afc1129', '', '{"id": "778d5862-43a7-33f4-762d-da317cb0a5bb", "cases": [], "kinds": ["cancellation"], "steps": [], "lesson": null, "review": "unconfirmed", "source": "work", "entries": 1, "filings": 1, "outcome": "failed", "archived": false, "disputed": false, "outcomes": {"failed": 1}, "replaced": false, "reviewed": false, "revision": 1, "last_seen": "2026-12-31T02:37:34.965928Z", "lesson_id": null, "first_seen": "2026-12-31T02:37:34.965928Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "has_had_many": false, "lesson_stamp": null, "steps_worked": false, "outcome_piece": "fb44219907c6e80fe528aca4b28e4d84", "outcome_stamp": ["2026-12-31T02:37:34.965928Z", 16], "contradictions": 0}', NULL),
	(1, '04259ead-9d2b-173c-bd53-810d843289fa', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-12-31 02:37:34.224216+00', 23, 'ccd110075c696bb1ca069528892dc876', '', '{"id": "04259ead-9d2b-173c-bd53-810d843289fa", "cases": ["A question about discount."], "kinds": ["discount"], "steps": ["look up discount"], "lesson": "Give vouchers only for late parcels.", "review": "unconfirmed", "source": "work", "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "replaced": false, "reviewed": false, "revision": 1, "last_seen": "2026-12-31T02:37:34.224216Z", "lesson_id": "1606c20a-c510-008d-4638-4213b54b4594", "first_seen": "2026-12-31T02:37:34.224216Z", "merged_into": null, "steps_piece": "151b29e651f571af8036f8237b947300", "steps_stamp": ["2026-12-31T02:37:34.224216Z", 12], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:34.224216Z", 12], "steps_worked": true, "outcome_piece": "151b29e651f571af8036f8237b947300", "outcome_stamp": ["2026-12-31T02:37:34.224216Z", 12], "contradictions": 0}', '1606c20a-c510-008d-4638-4213b54b4594'),
	(1, '66c7e23c-ebf7-f33c-9d24-bb130278b899', 'default', 'work', 'retired', 'worked', false, false, NULL, NULL, '2026-12-31 02:37:34.795627+00', 23, '9c5c979426de03eb88390a6d57946431', '', '{"id": "66c7e23c-ebf7-f33c-9d24-bb130278b899", "cases": ["A question about cancellation."], "kinds": ["cancellation"], "steps": ["look up cancellation"], "lesson": "Cancel without asking why.", "review": "retired", "source": "work", "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "replaced": false, "reviewed": false, "revision": 2, "last_seen": "2026-12-31T02:37:34.795627Z", "lesson_id": "df9e8f75-638d-d264-7a1e-6837b118a7fa", "first_seen": "2026-12-31T02:37:34.795627Z", "merged_into": null, "steps_piece": "143258a15c20c997af9b4aaece82cc41", "steps_stamp": ["2026-12-31T02:37:34.795627Z", 15], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:34.795627Z", 15], "steps_worked": true, "outcome_piece": "143258a15c20c997af9b4aaece82cc41", "outcome_stamp": ["2026-12-31T02:37:34.795627Z", 15], "contradictions": 0}', 'df9e8f75-638d-d264-7a1e-6837b118a7fa'),
	(1, 'ae25465b-9000-febd-0a0e-9c98d1721fda', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-12-31 02:37:35.404038+00', 24, '8601f5950a6c050a05daa595bce1f51f', '', '{"id": "ae25465b-9000-febd-0a0e-9c98d1721fda", "cases": ["cuedh"], "kinds": ["voucher"], "steps": [], "lesson": "Gift cards never expire.", "review": "unconfirmed", "source": "work", "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "replaced": false, "reviewed": false, "revision": 1, "last_seen": "2026-12-31T02:37:35.404038Z", "lesson_id": "688ff55d-197c-4daf-a039-774441f19acb", "first_seen": "2026-12-31T02:37:35.404038Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:35.404038Z", 0], "steps_worked": false, "outcome_piece": "ae9d610dd51403800e251e6f82220ceb", "outcome_stamp": ["2026-12-31T02:37:35.404038Z", 0], "contradictions": 0}', '688ff55d-197c-4daf-a039-774441f19acb'),
	(2, '9f7e92ca-fe5d-089c-fb51-3298bc7145bc', 'default', 'decision', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-12-31 02:37:35.956286+00', 2, 'bc773f7741c5c34cc0950e60194bdb0b', '', '{"id": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "cases": ["cuedj", "cueeb"], "kinds": ["refund"], "steps": [], "lesson": "Refuses refunds under 100. — Audit week.", "review": "unconfirmed", "source": "decision", "entries": 2, "filings": 2, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"worked": 1, "corrected": 1}, "replaced": false, "reviewed": false, "revision": 2, "last_seen": "2026-12-31T02:37:35.956286Z", "lesson_id": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "first_seen": "2026-12-31T02:37:35.508975Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:35.956286Z", 1], "steps_worked": false, "outcome_piece": "da60660be5f3b2e52a0ed217aafe3072", "outcome_stamp": ["2026-12-31T02:37:35.956286Z", 1], "contradictions": 0}', '3953d11d-78ca-08e8-2c58-8ceac5cc6141'),
	(1, '47aeba9f-61df-280e-bad8-1e880f081268', 'default', 'refusal', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-12-31 02:37:35.956286+00', 25, '973e9f9aec8ed066c9673d606bdd3b8a', '', '{"id": "47aeba9f-61df-280e-bad8-1e880f081268", "cases": ["cueeb"], "kinds": ["refund"], "steps": [], "lesson": "Audit week.", "review": "unconfirmed", "source": "refusal", "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "replaced": false, "reviewed": false, "revision": 1, "last_seen": "2026-12-31T02:37:35.956286Z", "lesson_id": "945331e0-3029-082e-5627-1e05188ae5ea", "first_seen": "2026-12-31T02:37:35.956286Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:35.956286Z", 1], "steps_worked": false, "outcome_piece": "23db4abca3526f11a9c65fd8a456115f", "outcome_stamp": ["2026-12-31T02:37:35.956286Z", 1], "contradictions": 0}', '945331e0-3029-082e-5627-1e05188ae5ea'),
	(3, '3fe9e079-0a09-e1ac-f3b7-0b64e7025940', 'default', 'work', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-12-31 02:37:36.429078+00', 3, '47ee234ec31ede91cb77760be1ee100f', '', '{"id": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "cases": ["A question about summary."], "kinds": ["summary"], "steps": ["look up summary"], "lesson": "Start with the background.", "review": "unconfirmed", "source": "work", "entries": 6, "filings": 2, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 2}, "replaced": false, "reviewed": false, "revision": 5, "last_seen": "2026-12-31T02:37:36.429078Z", "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "first_seen": "2026-12-31T02:37:36.239039Z", "merged_into": null, "steps_piece": "f5ebf00065d2f2915010870978dddb2a", "steps_stamp": ["2026-12-31T02:37:36.429078Z", 18], "has_had_many": false, "lesson_stamp": ["2026-12-31T02:37:36.429078Z", 18], "steps_worked": false, "outcome_piece": "f5ebf00065d2f2915010870978dddb2a", "outcome_stamp": ["2026-12-31T02:37:36.429078Z", 18], "contradictions": 0}', '6408f558-99ca-0591-baa4-4dab343a1670');
INSERT INTO public.events VALUES
	('a3ace0fb-1b25-646c-fb03-b76c141132ec', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 0, '2026-12-31 02:37:28.968476+00', '2026-12-31 02:37:31.401788+00', NULL, NULL, NULL, NULL),
	('84e1a391-6a99-e520-45a3-ea3647f99cef', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 1, '2026-12-31 02:37:31.552001+00', '2026-12-31 02:37:31.619866+00', NULL, NULL, NULL, NULL),
	('694d1355-9add-a2f3-4e37-a58a9c51644c', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 2, '2026-12-31 02:37:32.14089+00', '2026-12-31 02:37:32.268685+00', '7cecc45e-ade6-57bb-20de-27a39d7c2c89', NULL, NULL, NULL),
	('4a191ba9-b7f8-b1e6-a2a0-bbdb60a1d828', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 3, '2026-12-31 02:37:32.359336+00', '2026-12-31 02:37:32.512271+00', 'c5cd0159-2b87-3617-c9db-154fa7fe6717', NULL, NULL, NULL),
	('0c24f379-b763-4d60-f816-219a3f7b4939', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 4, '2026-12-31 02:37:32.60405+00', '2026-12-31 02:37:32.675482+00', '80591cdd-0759-b02b-d629-8fd7207bbbf5', NULL, NULL, NULL),
	('72449813-42f3-3708-80ba-67c04e723252', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 5, '2026-12-31 02:37:32.804269+00', '2026-12-31 02:37:32.89549+00', 'd93ea640-68ad-4744-c8e3-55857036cbb7', NULL, NULL, NULL),
	('b7336b7a-a665-c97b-53a8-0740e35f3a0a', 'feedback', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.feedback', 1, 0, '2026-12-31 02:37:33.029584+00', '2026-12-31 02:37:33.14952+00', NULL, 'failed', NULL, NULL),
	('63060ece-6e9b-62dd-b5d0-05e2888032e4', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 6, '2026-12-31 02:37:33.220906+00', '2026-12-31 02:37:33.299484+00', NULL, NULL, NULL, NULL),
	('501cb793-0e16-bd59-0da6-90c143dedf6e', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 7, '2026-12-31 02:37:33.345339+00', '2026-12-31 02:37:33.406142+00', NULL, NULL, NULL, NULL),
	('ae7b14bc-2f6b-3c43-b3e8-8eed04d4203a', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 8, '2026-12-31 02:37:33.451382+00', '2026-12-31 02:37:33.555806+00', NULL, NULL, NULL, NULL),
	('34ddd0fa-ba99-0d3a-df6a-c40f41bee372', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 9, '2026-12-31 02:37:33.686019+00', '2026-12-31 02:37:33.748736+00', NULL, NULL, NULL, NULL),
	('ce1ebd06-61c8-dda8-e219-1632c2ea2e8d', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 10, '2026-12-31 02:37:33.916048+00', '2026-12-31 02:37:34.010682+00', NULL, NULL, NULL, NULL),
	('40087b40-b599-24de-2710-84355f5de8ac', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 11, '2026-12-31 02:37:34.018962+00', '2026-12-31 02:37:34.059137+00', NULL, NULL, NULL, NULL),
	('9de237fe-3701-9d9b-a5fe-1eea80f57cbb', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 12, '2026-12-31 02:37:34.224216+00', '2026-12-31 02:37:34.279973+00', NULL, NULL, NULL, NULL),
	('f991fb01-6eb1-e7d6-4a1d-ba6283c85914', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 13, '2026-12-31 02:37:34.35211+00', '2026-12-31 02:37:34.443136+00', NULL, NULL, NULL, NULL),
	('63fe8394-f706-059e-06c8-66e3e3a7033d', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 14, '2026-12-31 02:37:34.522874+00', '2026-12-31 02:37:34.601683+00', NULL, NULL, NULL, NULL),
	('0f51350c-9aa5-e151-8257-faa79cbd0c40', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 15, '2026-12-31 02:37:34.795627+00', '2026-12-31 02:37:34.874644+00', NULL, NULL, NULL, NULL),
	('1b0c593b-5a63-4542-0311-c07ef9fe3fab', 'run-result', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 16, '2026-12-31 02:37:34.965928+00', '2026-12-31 02:37:35.031846+00', NULL, NULL, NULL, NULL),
	('6df987c2-b01c-dd98-8341-84499188942d', 'remember', 'default', 1, 'filed', NULL, NULL, 't5b6c94356e-mesh.remember', 1, 0, '2026-12-31 02:37:35.404038+00', '2026-12-31 02:37:35.448345+00', NULL, NULL, NULL, NULL),
	('e5892cb6-84b7-bf1b-2109-b0599f5730b1', 'human-reply', 'default', 2, 'filed', NULL, NULL, 't5b6c94356e-mesh.human-reply', 1, 0, '2026-12-31 02:37:35.508975+00', '2026-12-31 02:37:35.883495+00', NULL, NULL, NULL, NULL),
	('c868b339-890d-b300-9e8f-95643e776326', 'human-reply', 'default', 2, 'filed', NULL, NULL, 't5b6c94356e-mesh.human-reply', 1, 1, '2026-12-31 02:37:35.956286+00', '2026-12-31 02:37:36.047483+00', NULL, NULL, NULL, NULL),
	('4fd443aa-6c3f-97a4-9283-9c334e20ddae', 'run-result', 'default', 3, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 17, '2026-12-31 02:37:36.239039+00', '2026-12-31 02:37:38.114725+00', NULL, NULL, NULL, NULL),
	('650e8036-bb5e-60f4-8646-12f7c03e081f', 'run-result', 'default', 3, 'filed', NULL, NULL, 't5b6c94356e-mesh.run-result', 1, 18, '2026-12-31 02:37:36.429078+00', '2026-12-31 02:37:38.114725+00', NULL, NULL, NULL, NULL),
	('88e18eb5-3e2b-3b30-0f93-8a1e33bbad67', 'run-result', 'default', 4, 'deferred', 'model_unavailable', 'the provider failed (HTTP 503)', 't5b6c94356e-mesh.run-result', 1, 19, '2026-12-31 02:37:39.715515+00', '2026-12-31 02:37:40.120288+00', NULL, NULL, NULL, NULL),
	('f0090b24-6820-ed5f-76a9-b5b990cb9a3e', 'feedback', 'default', 4, 'deferred', 'work_not_seen', NULL, 't5b6c94356e-mesh.feedback', 1, 1, '2026-12-31 02:37:40.143192+00', '2026-12-31 02:37:40.168222+00', NULL, 'failed', NULL, NULL);
INSERT INTO public.forgotten VALUES
	('2a1be50b-8b75-1fbc-e4c8-56b87927c96b', 'default', '2026-12-31 02:37:35.085187+00'),
	('1b0c593b-5a63-4542-0311-c07ef9fe3fab', 'default', '2026-12-31 02:37:35.13315+00');
INSERT INTO public.installation VALUES
	(true, '\x88f9aae134334ab0933e05382bdbf2bd49ce84278c804418b753ad505eaf8648');
INSERT INTO public.kinds VALUES
	(1, 'delivery', 0, 1),
	(1, 'returns', 0, 2),
	(1, 'cancellation', 0, 2),
	(1, 'shipping', 1, 1),
	(1, 'damage', 1, 1),
	(1, 'complaint', 2, 2),
	(1, 'discount', 1, 2),
	(1, 'voucher', 1, 0),
	(2, 'refund', 1, 0),
	(1, 'refund', 3, 2),
	(3, 'summary', 1, 2);
INSERT INTO public.lessons VALUES
	(1, 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb', 'default', 'work', '{shipping,delivery}', 'unconfirmed', 0, true, false, 2, '7d6ac10e-093d-016b-38f3-51fe1550ca22', false, NULL, NULL, '2026-12-31 02:37:31.552001+00', 23, 'c09d12fb11ecc4c84abe90a1de593168', '', '{"id": "c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb", "seen": 2, "text": "Check the postcode before booking a courier.", "cases": ["A question about shipping.", "A question about delivery."], "epoch": 1, "given": {}, "kinds": ["shipping", "delivery"], "stamp": ["2026-12-31T02:37:28.968476Z", 0], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "episode": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 2, "wordings": ["88fcb3ad03807f2823a7e434570e13d2", "106f678cecd59e4f7f417b036ab8b4b4"], "last_seen": "2026-12-31T02:37:31.552001Z", "agreements": 2, "first_seen": "2026-12-31T02:37:28.968476Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '1f18f293-8c07-45ca-a8f4-ca7970d8e653', 'default', 'work', '{delivery}', 'unconfirmed', 0, false, false, NULL, 'fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313', false, NULL, 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb', '2026-12-31 02:37:31.552001+00', 23, '230e7054e7ebde0a17fd6407a61a6153', '', '{"id": "1f18f293-8c07-45ca-a8f4-ca7970d8e653", "seen": 1, "text": "Look up the postal code before a courier is booked.", "cases": ["A question about delivery."], "epoch": 1, "given": {}, "kinds": ["delivery"], "stamp": ["2026-12-31T02:37:31.552001Z", 1], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "episode": "fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 2, "wordings": ["106f678cecd59e4f7f417b036ab8b4b4"], "last_seen": "2026-12-31T02:37:31.552001Z", "agreements": 1, "first_seen": "2026-12-31T02:37:31.552001Z", "merged_into": "c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb", "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, 'd46bb1e5-6f49-926e-c95c-3c70b2043c7c', 'default', 'work', '{returns}', 'unconfirmed', 0, false, false, NULL, 'd3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c', false, 'd044c062-699e-c44a-8350-8b95bcd00e5f', NULL, '2026-12-31 02:37:34.35211+00', 23, '6ca6a444e52ac9255822c24d38e50ee3', '', '{"id": "d46bb1e5-6f49-926e-c95c-3c70b2043c7c", "seen": 1, "text": "Take returns for a month.", "cases": ["A question about returns."], "epoch": 1, "given": {}, "kinds": ["returns"], "stamp": ["2026-12-31T02:37:34.352110Z", 13], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 2, "wordings": ["94390c3d0337f8a24f40d420f4dd6594"], "last_seen": "2026-12-31T02:37:34.352110Z", "agreements": 1, "first_seen": "2026-12-31T02:37:34.352110Z", "merged_into": null, "replaced_at": ["2026-12-31T02:37:34.522874Z", 14], "replaced_by": "d044c062-699e-c44a-8350-8b95bcd00e5f", "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, 'd044c062-699e-c44a-8350-8b95bcd00e5f', 'default', 'work', '{returns}', 'retired', 3, false, false, NULL, 'd3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c', false, NULL, NULL, '2026-12-31 02:37:34.522874+00', 23, 'dacf93d2a634f0e30a74bb8be2886ae7', '', '{"id": "d044c062-699e-c44a-8350-8b95bcd00e5f", "seen": 1, "text": "Take returns for a year.", "cases": ["A question about returns."], "epoch": 2, "given": {}, "kinds": ["returns"], "stamp": ["2026-12-31T02:37:34.522874Z", 14], "review": "retired", "source": "work", "blamers": [], "demoted": null, "entries": 3, "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": true, "revision": 3, "wordings": ["4616aff30999b8bd7c9b19615383c408"], "last_seen": "2026-12-31T02:37:34.522874Z", "agreements": 1, "first_seen": "2026-12-31T02:37:34.522874Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '9a06813d-e628-c785-b3f9-fa3a15cab9e8', 'default', 'work', '{cancellation}', 'unconfirmed', 0, false, true, NULL, '778d5862-43a7-33f4-762d-da317cb0a5bb', false, NULL, NULL, '2026-12-31 02:37:34.965928+00', 23, 'f42bd7064b4b341b81b55a141afc1129', '', '{"id": "9a06813d-e628-c785-b3f9-fa3a15cab9e8", "seen": 0, "text": null, "cases": [], "epoch": 0, "given": {}, "kinds": ["cancellation"], "stamp": null, "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "episode": "778d5862-43a7-33f4-762d-da317cb0a5bb", "outcome": "worked", "archived": false, "disputed": false, "restarts": 0, "reviewed": false, "revision": 1, "wordings": [], "last_seen": "2026-12-31T02:37:34.965928Z", "agreements": 0, "first_seen": "2026-12-31T02:37:34.965928Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, 'fa2c48de-ce67-c00f-04cd-bfeb64082f0d', 'default', 'work', '{refund}', 'repeated', 1, true, false, 1, 'ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa', false, NULL, NULL, '2026-12-31 02:37:32.60405+00', 23, 'dd5c9517a4b50fb00110213621bfcacc', '', '{"id": "fa2c48de-ce67-c00f-04cd-bfeb64082f0d", "seen": 3, "text": "Anything over 500 needs a manager.", "cases": ["A question about refund."], "epoch": 2, "given": {"failed": 1}, "kinds": ["refund"], "stamp": ["2026-12-31T02:37:32.604050Z", 4], "review": "repeated", "source": "work", "blamers": [], "demoted": null, "entries": 3, "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 3, "wordings": ["c333f3115c391c7a6f5bce0952413288"], "last_seen": "2026-12-31T02:37:32.604050Z", "agreements": 3, "first_seen": "2026-12-31T02:37:32.140890Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe', 'default', 'work', '{refund}', 'unconfirmed', 0, true, false, 2, 'ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa', false, NULL, NULL, '2026-12-31 02:37:33.029584+00', 23, '814f73df4c4aa59781688581ee0334eb', '', '{"id": "11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe", "seen": 1, "text": "Ask [name]''s kind of customer for the order number.", "cases": ["A question about refund."], "epoch": 1, "given": {}, "kinds": ["refund"], "stamp": ["2026-12-31T02:37:33.029584Z", 0], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "failed", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 1, "wordings": ["0e10a3191adcc9249104aaf69ea2eb28"], "last_seen": "2026-12-31T02:37:33.029584Z", "agreements": 1, "first_seen": "2026-12-31T02:37:33.029584Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '1d6d5e6e-70df-ae59-6f37-51e495516b2c', 'default', 'work', '{damage}', 'unconfirmed', 0, true, false, 2, '7efee2e6-ab0c-1b9f-0f5e-03958928ebe5', false, NULL, NULL, '2026-12-31 02:37:33.345339+00', 23, '0bf81601d80114f0373ffa84ac870f0b', '', '{"id": "1d6d5e6e-70df-ae59-6f37-51e495516b2c", "seen": 2, "text": "Get a picture of the damage first.", "cases": ["A question about damage."], "epoch": 1, "given": {}, "kinds": ["damage"], "stamp": ["2026-12-31T02:37:33.345339Z", 7], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "episode": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 2, "wordings": ["77334492288b9f8cca96e555ef5446f2", "dae7cb117b9240808ed76c62458db553"], "last_seen": "2026-12-31T02:37:33.345339Z", "agreements": 2, "first_seen": "2026-12-31T02:37:33.220906Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, 'aa193ec5-bb5f-effa-9d96-7018e0ebc671', 'default', 'work', '{complaint}', 'confirmed', 2, true, false, 0, '6100ef97-fdf4-b3a4-f16f-d5c5849ed76a', false, NULL, NULL, '2026-12-31 02:37:33.451382+00', 23, 'c9ef310cf41d626fba4ee0990d945d9a', '', '{"id": "aa193ec5-bb5f-effa-9d96-7018e0ebc671", "seen": 1, "text": "Apologise before explaining.", "cases": ["A question about complaint."], "epoch": 2, "given": {"failed": 1}, "kinds": ["complaint"], "stamp": ["2026-12-31T02:37:33.451382Z", 8], "review": "confirmed", "source": "work", "blamers": ["ce1ebd0661c8dda8e2191632c2ea2e8d"], "demoted": null, "entries": 3, "episode": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "outcome": "worked", "archived": false, "disputed": true, "restarts": 1, "reviewed": true, "revision": 3, "wordings": ["2e00f5b330dee82861684c14452ad476"], "last_seen": "2026-12-31T02:37:33.451382Z", "agreements": 1, "first_seen": "2026-12-31T02:37:33.451382Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 1, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '388dafd9-773d-9c20-8f9b-6cb9956484bf', 'default', 'work', '{complaint}', 'unconfirmed', 0, true, false, 2, '78c952b5-7833-f0cf-a44d-1fd9d83ec4c2', false, NULL, NULL, '2026-12-31 02:37:33.686019+00', 23, 'f9de6e237db01d5bd6d5aed744b74915', '', '{"id": "388dafd9-773d-9c20-8f9b-6cb9956484bf", "seen": 1, "text": "Name a day for the fix.", "cases": ["A question about complaint."], "epoch": 1, "given": {}, "kinds": ["complaint"], "stamp": ["2026-12-31T02:37:33.686019Z", 9], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "episode": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 1, "wordings": ["231340b06eef98db74fe18ae466d3ac3"], "last_seen": "2026-12-31T02:37:33.686019Z", "agreements": 1, "first_seen": "2026-12-31T02:37:33.686019Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b', 'default', 'work', '{discount}', 'retired', 3, false, false, NULL, 'eb544468-c032-cf25-e711-ec5144a6667f', false, NULL, NULL, '2026-12-31 02:37:34.018962+00', 23, '389a22cad0d87c4e961e8b19764a7255', '', '{"id": "34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b", "seen": 1, "text": "Give a voucher to anyone who asks.", "cases": ["A question about discount."], "epoch": 2, "given": {}, "kinds": ["discount"], "stamp": ["2026-12-31T02:37:34.018962Z", 11], "review": "retired", "source": "work", "blamers": [], "demoted": null, "entries": 2, "episode": "eb544468-c032-cf25-e711-ec5144a6667f", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": true, "revision": 2, "wordings": ["d47a07036bf4990cb5b383a7eaef251f"], "last_seen": "2026-12-31T02:37:34.018962Z", "agreements": 1, "first_seen": "2026-12-31T02:37:34.018962Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '1606c20a-c510-008d-4638-4213b54b4594', 'default', 'work', '{discount}', 'unconfirmed', 0, true, false, 2, '04259ead-9d2b-173c-bd53-810d843289fa', false, NULL, NULL, '2026-12-31 02:37:34.224216+00', 23, 'ccd110075c696bb1ca069528892dc876', '', '{"id": "1606c20a-c510-008d-4638-4213b54b4594", "seen": 1, "text": "Give vouchers only for late parcels.", "cases": ["A question about discount."], "epoch": 1, "given": {}, "kinds": ["discount"], "stamp": ["2026-12-31T02:37:34.224216Z", 12], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "episode": "04259ead-9d2b-173c-bd53-810d843289fa", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 1, "wordings": ["cd12b88fcf08f45e36d9478bd2aeed1d"], "last_seen": "2026-12-31T02:37:34.224216Z", "agreements": 1, "first_seen": "2026-12-31T02:37:34.224216Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, 'df9e8f75-638d-d264-7a1e-6837b118a7fa', 'default', 'work', '{cancellation}', 'retired', 3, false, false, NULL, '66c7e23c-ebf7-f33c-9d24-bb130278b899', false, NULL, NULL, '2026-12-31 02:37:34.795627+00', 23, '9c5c979426de03eb88390a6d57946431', '', '{"id": "df9e8f75-638d-d264-7a1e-6837b118a7fa", "seen": 1, "text": "Cancel without asking why.", "cases": ["A question about cancellation."], "epoch": 2, "given": {"failed": 1}, "kinds": ["cancellation"], "stamp": ["2026-12-31T02:37:34.795627Z", 15], "review": "retired", "source": "work", "blamers": ["1b0c593b5a6345420311c07ef9fe3fab"], "demoted": null, "entries": 2, "episode": "66c7e23c-ebf7-f33c-9d24-bb130278b899", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 2, "wordings": ["e06323ff4b55b6f0789657f014d4dbb9"], "last_seen": "2026-12-31T02:37:34.795627Z", "agreements": 1, "first_seen": "2026-12-31T02:37:34.795627Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": true}'),
	(1, '688ff55d-197c-4daf-a039-774441f19acb', 'default', 'work', '{voucher}', 'unconfirmed', 0, true, false, 2, 'ae25465b-9000-febd-0a0e-9c98d1721fda', false, NULL, NULL, '2026-12-31 02:37:35.404038+00', 24, '8601f5950a6c050a05daa595bce1f51f', '', '{"id": "688ff55d-197c-4daf-a039-774441f19acb", "seen": 1, "text": "Gift cards never expire.", "cases": ["cuedh"], "epoch": 1, "given": {}, "kinds": ["voucher"], "stamp": ["2026-12-31T02:37:35.404038Z", 0], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "episode": "ae25465b-9000-febd-0a0e-9c98d1721fda", "outcome": "worked", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 1, "wordings": ["360a1c26f4af2b7235e1996b399cc6c3"], "last_seen": "2026-12-31T02:37:35.404038Z", "agreements": 1, "first_seen": "2026-12-31T02:37:35.404038Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(2, '3953d11d-78ca-08e8-2c58-8ceac5cc6141', 'default', 'decision', '{refund}', 'unconfirmed', 0, true, false, 2, '9f7e92ca-fe5d-089c-fb51-3298bc7145bc', false, NULL, NULL, '2026-12-31 02:37:35.956286+00', 2, 'bc773f7741c5c34cc0950e60194bdb0b', '', '{"id": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "seen": 1, "text": "Refuses refunds under 100. — Audit week.", "cases": ["cuedj", "cueeb"], "epoch": 2, "given": {}, "kinds": ["refund"], "stamp": ["2026-12-31T02:37:35.956286Z", 1], "review": "unconfirmed", "source": "decision", "blamers": [], "demoted": null, "entries": 2, "episode": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "outcome": "corrected", "archived": false, "disputed": false, "restarts": 2, "reviewed": false, "revision": 2, "wordings": ["417078d7e3dd5d1b78f164ef12b79046"], "last_seen": "2026-12-31T02:37:35.956286Z", "agreements": 1, "first_seen": "2026-12-31T02:37:35.956286Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(1, '945331e0-3029-082e-5627-1e05188ae5ea', 'default', 'refusal', '{refund}', 'unconfirmed', 0, true, false, 2, '47aeba9f-61df-280e-bad8-1e880f081268', false, NULL, NULL, '2026-12-31 02:37:35.956286+00', 25, '973e9f9aec8ed066c9673d606bdd3b8a', '', '{"id": "945331e0-3029-082e-5627-1e05188ae5ea", "seen": 1, "text": "Audit week.", "cases": ["cueeb"], "epoch": 1, "given": {}, "kinds": ["refund"], "stamp": ["2026-12-31T02:37:35.956286Z", 1], "review": "unconfirmed", "source": "refusal", "blamers": [], "demoted": null, "entries": 1, "episode": "47aeba9f-61df-280e-bad8-1e880f081268", "outcome": "corrected", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 1, "wordings": ["29276901452668644b17dbe272c65906"], "last_seen": "2026-12-31T02:37:35.956286Z", "agreements": 1, "first_seen": "2026-12-31T02:37:35.956286Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}'),
	(3, '6408f558-99ca-0591-baa4-4dab343a1670', 'default', 'work', '{summary}', 'unconfirmed', 0, true, false, 2, '3fe9e079-0a09-e1ac-f3b7-0b64e7025940', false, NULL, NULL, '2026-12-31 02:37:36.429078+00', 3, '47ee234ec31ede91cb77760be1ee100f', '', '{"id": "6408f558-99ca-0591-baa4-4dab343a1670", "seen": 2, "text": "Start with the background.", "cases": ["A question about summary."], "epoch": 1, "given": {}, "kinds": ["summary"], "stamp": ["2026-12-31T02:37:36.429078Z", 18], "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 6, "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "outcome": "corrected", "archived": false, "disputed": false, "restarts": 1, "reviewed": false, "revision": 5, "wordings": ["ac227fcdcd5e80a84d7d4fe85bfdf7e2"], "last_seen": "2026-12-31T02:37:36.429078Z", "agreements": 2, "first_seen": "2026-12-31T02:37:36.239039Z", "merged_into": null, "replaced_at": null, "replaced_by": null, "archived_with": null, "contradictions": 0, "format_1_episode": null, "retired_by_blame": false}');
INSERT INTO public.lookup_keys VALUES
	(1, 'open:shipping', '7d6ac10e-093d-016b-38f3-51fe1550ca22'),
	(1, 'open:delivery', '7d6ac10e-093d-016b-38f3-51fe1550ca22'),
	(1, 'words:work:106f678cecd59e4f7f417b036ab8b4b4:shipping', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'pattern:bb86bdbcf8184783bd78253b14773999:delivery', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'words:work:106f678cecd59e4f7f417b036ab8b4b4:delivery', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'words:work:88fcb3ad03807f2823a7e434570e13d2:delivery', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'words:work:88fcb3ad03807f2823a7e434570e13d2:shipping', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'pattern:bb86bdbcf8184783bd78253b14773999:shipping', 'c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb'),
	(1, 'open:refund', 'ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa'),
	(1, 'pattern:ad6923192c62ccf4c393e4bb8cd859ab:refund', 'fa2c48de-ce67-c00f-04cd-bfeb64082f0d'),
	(1, 'words:work:c333f3115c391c7a6f5bce0952413288:refund', 'fa2c48de-ce67-c00f-04cd-bfeb64082f0d'),
	(1, 'words:work:0e10a3191adcc9249104aaf69ea2eb28:refund', '11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe'),
	(1, 'pattern:77511874d11765a2b3079f88a00af78b:refund', '11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe'),
	(1, 'open:damage', '7efee2e6-ab0c-1b9f-0f5e-03958928ebe5'),
	(1, 'pattern:852861040d1d1da7339fd0b11681e6bc:damage', '1d6d5e6e-70df-ae59-6f37-51e495516b2c'),
	(1, 'words:work:77334492288b9f8cca96e555ef5446f2:damage', '1d6d5e6e-70df-ae59-6f37-51e495516b2c'),
	(1, 'words:work:dae7cb117b9240808ed76c62458db553:damage', '1d6d5e6e-70df-ae59-6f37-51e495516b2c'),
	(1, 'confirmed:complaint', '6100ef97-fdf4-b3a4-f16f-d5c5849ed76a'),
	(1, 'pattern:258b7cc6e6a406e880cfae7ab3c4abca:complaint', 'aa193ec5-bb5f-effa-9d96-7018e0ebc671'),
	(1, 'words:work:2e00f5b330dee82861684c14452ad476:complaint', 'aa193ec5-bb5f-effa-9d96-7018e0ebc671'),
	(1, 'open:complaint', '78c952b5-7833-f0cf-a44d-1fd9d83ec4c2'),
	(1, 'pattern:83594d5bef4c795557eec827ddcfbe1e:complaint', '388dafd9-773d-9c20-8f9b-6cb9956484bf'),
	(1, 'words:work:231340b06eef98db74fe18ae466d3ac3:complaint', '388dafd9-773d-9c20-8f9b-6cb9956484bf'),
	(1, 'retired:discount', 'eb544468-c032-cf25-e711-ec5144a6667f'),
	(1, 'retired-words:work:d47a07036bf4990cb5b383a7eaef251f', '34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b'),
	(1, 'open:discount', '04259ead-9d2b-173c-bd53-810d843289fa'),
	(1, 'words:work:cd12b88fcf08f45e36d9478bd2aeed1d:discount', '1606c20a-c510-008d-4638-4213b54b4594'),
	(1, 'pattern:4b4cf26b806a194f4a76bff7667e3892:discount', '1606c20a-c510-008d-4638-4213b54b4594'),
	(1, 'retired:returns', 'd3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c'),
	(1, 'words:work:94390c3d0337f8a24f40d420f4dd6594:returns', 'd46bb1e5-6f49-926e-c95c-3c70b2043c7c'),
	(1, 'retired-words:work:4616aff30999b8bd7c9b19615383c408', 'd044c062-699e-c44a-8350-8b95bcd00e5f'),
	(1, 'retired:cancellation', '66c7e23c-ebf7-f33c-9d24-bb130278b899'),
	(1, 'retired-words:work:e06323ff4b55b6f0789657f014d4dbb9', 'df9e8f75-638d-d264-7a1e-6837b118a7fa'),
	(1, 'open:cancellation', '778d5862-43a7-33f4-762d-da317cb0a5bb'),
	(1, 'open:voucher', 'ae25465b-9000-febd-0a0e-9c98d1721fda'),
	(1, 'pattern:eb3c9060a69eef2c696bfb291089f3af:voucher', '688ff55d-197c-4daf-a039-774441f19acb'),
	(1, 'words:work:360a1c26f4af2b7235e1996b399cc6c3:voucher', '688ff55d-197c-4daf-a039-774441f19acb'),
	(2, 'words:decision:417078d7e3dd5d1b78f164ef12b79046:refund', '3953d11d-78ca-08e8-2c58-8ceac5cc6141'),
	(1, 'words:refusal:29276901452668644b17dbe272c65906:refund', '945331e0-3029-082e-5627-1e05188ae5ea'),
	(3, 'open:summary', '3fe9e079-0a09-e1ac-f3b7-0b64e7025940'),
	(3, 'pattern:4eb76474e645c613ef116d356d0fe657:summary', '6408f558-99ca-0591-baa4-4dab343a1670'),
	(3, 'words:work:ac227fcdcd5e80a84d7d4fe85bfdf7e2:summary', '6408f558-99ca-0591-baa4-4dab343a1670');
INSERT INTO public.migrations VALUES
	('0001_initial.sql', '99cfbcdf150e4eb86355caf7206152968c54b6c1ea667bd3939f0b679e4a5381', '2026-12-31 02:37:28.285674+00'),
	('0002_lessons.sql', '15a94b88cbe8e634801879a92b1c2d7b608255626d9297b8f155276b242eedb0', '2026-12-31 02:37:28.285674+00'),
	('0003_imported_salts.sql', '9465dc70998ab45cf7d54840bec29e543a33859a6b3f58ebdde049457a89bc99', '2026-12-31 02:37:28.285674+00'),
	('0004_operations.sql', 'e63bc68b06717f7d48f6cd530faafb9a6b44a7b54f138195a3155aa6940dbda2', '2026-12-31 02:37:28.285674+00'),
	('0005_pipeline.sql', '25641d9a4d13dad7cf692acddc1d933daaba56d5aa9820c51e783273a6ce06fd', '2026-12-31 02:37:28.285674+00'),
	('0006_vectors.sql', 'aa90724e62aff95432321dfe92051945c97e94b18290b13c7fe3363eacf7cb88', '2026-12-31 02:37:28.285674+00');
INSERT INTO public.pieces VALUES
	(1, '112fd1ab-555f-60cb-de14-eea589ed416f', '{"kind": "refund", "given": {"fa2c48de-ce67-c00f-04cd-bfeb64082f0d": "failed"}, "stamp": ["2026-12-31T02:37:32.804269Z", 5], "agreed": ["11f0bfc6/1"], "closed": false, "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "failed", "feedback": ["2026-12-31T02:37:33.029584Z", 0]}'),
	(1, 'd1baba11-a094-1bda-b7c5-02d4026caa11', '{"kind": "shipping", "given": {}, "stamp": ["2026-12-31T02:37:28.968476Z", 0], "agreed": ["c0fc9f1e/1"], "closed": false, "source": "work", "episode": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "outcome": "worked", "feedback": null}'),
	(1, 'a08d2a89-7545-0255-fb0a-a54abb1764aa', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:32.604050Z", 4], "agreed": ["fa2c48de/1"], "closed": false, "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "worked", "feedback": null}'),
	(1, 'e21db229-13ef-83f1-0fc6-9f7650a9b26a', '{"kind": "damage", "given": {}, "stamp": ["2026-12-31T02:37:33.345339Z", 7], "agreed": ["1d6d5e6e/1"], "closed": false, "source": "work", "episode": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "outcome": "worked", "feedback": null}'),
	(1, '143258a1-5c20-c997-af9b-4aaece82cc41', '{"kind": "cancellation", "given": {}, "stamp": ["2026-12-31T02:37:34.795627Z", 15], "agreed": ["df9e8f75/1"], "closed": false, "source": "work", "episode": "66c7e23c-ebf7-f33c-9d24-bb130278b899", "outcome": "worked", "feedback": null}'),
	(1, 'f1476ce6-c79e-7e46-1d4e-0da96fdb3acb', '{"kind": "returns", "given": {}, "stamp": ["2026-12-31T02:37:34.522874Z", 14], "agreed": ["d044c062/1"], "closed": false, "source": "work", "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "outcome": "worked", "feedback": null}'),
	(1, 'cf1a9ccc-648b-9b1b-8b65-3d5401bcdb44', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:32.359336Z", 3], "agreed": ["fa2c48de/1"], "closed": false, "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "worked", "feedback": null}'),
	(1, 'e2382418-fafd-1d69-9546-4deed8a1c634', '{"kind": "complaint", "given": {}, "stamp": ["2026-12-31T02:37:33.686019Z", 9], "agreed": ["388dafd9/1"], "closed": false, "source": "work", "episode": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "outcome": "worked", "feedback": null}'),
	(1, '3dfda21d-a093-183a-088f-4cb43c0df341', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:32.140890Z", 2], "agreed": ["fa2c48de/1"], "closed": false, "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "outcome": "worked", "feedback": null}'),
	(1, 'a950a8a1-e3d3-d90c-144b-6d067139212f', '{"kind": "delivery", "given": {}, "stamp": ["2026-12-31T02:37:31.552001Z", 1], "agreed": ["1f18f293/1"], "closed": false, "source": "work", "episode": "fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313", "outcome": "worked", "feedback": null}'),
	(1, 'fb442199-07c6-e80f-e528-aca4b28e4d84', '{"kind": "cancellation", "given": {"df9e8f75-638d-d264-7a1e-6837b118a7fa": "failed"}, "stamp": ["2026-12-31T02:37:34.965928Z", 16], "agreed": [], "closed": false, "source": "work", "episode": "778d5862-43a7-33f4-762d-da317cb0a5bb", "outcome": "failed", "feedback": null}'),
	(1, '151b29e6-51f5-71af-8036-f8237b947300', '{"kind": "discount", "given": {}, "stamp": ["2026-12-31T02:37:34.224216Z", 12], "agreed": ["1606c20a/1"], "closed": false, "source": "work", "episode": "04259ead-9d2b-173c-bd53-810d843289fa", "outcome": "worked", "feedback": null}'),
	(1, '627d696d-560f-5194-4895-66290e679878', '{"kind": "damage", "given": {}, "stamp": ["2026-12-31T02:37:33.220906Z", 6], "agreed": ["1d6d5e6e/1"], "closed": false, "source": "work", "episode": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "outcome": "worked", "feedback": null}'),
	(1, '35883a38-5778-63bd-1c38-dd7d4e567c56', '{"kind": "discount", "given": {}, "stamp": ["2026-12-31T02:37:34.018962Z", 11], "agreed": ["34cbc05d/1"], "closed": false, "source": "work", "episode": "eb544468-c032-cf25-e711-ec5144a6667f", "outcome": "worked", "feedback": null}'),
	(1, '6ad8eb30-373d-c058-66fa-9dfbe43f19e0', '{"kind": "complaint", "given": {"aa193ec5-bb5f-effa-9d96-7018e0ebc671": "failed"}, "stamp": ["2026-12-31T02:37:33.916048Z", 10], "agreed": [], "closed": false, "source": "work", "episode": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "outcome": "failed", "feedback": null}'),
	(1, '53effc16-b530-1faa-5f8e-927a7bcf5642', '{"kind": "complaint", "given": {}, "stamp": ["2026-12-31T02:37:33.451382Z", 8], "agreed": ["aa193ec5/1"], "closed": false, "source": "work", "episode": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "outcome": "worked", "feedback": null}'),
	(1, 'b0c5a22f-3cef-170e-a560-c072370e541e', '{"kind": "returns", "given": {}, "stamp": ["2026-12-31T02:37:34.352110Z", 13], "agreed": ["d46bb1e5/1"], "closed": false, "source": "work", "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "outcome": "worked", "feedback": null}'),
	(1, 'ae9d610d-d514-0380-0e25-1e6f82220ceb', '{"kind": "voucher", "given": {}, "stamp": ["2026-12-31T02:37:35.404038Z", 0], "agreed": ["688ff55d/1"], "closed": false, "source": "work", "episode": "ae25465b-9000-febd-0a0e-9c98d1721fda", "outcome": "worked", "feedback": null}'),
	(2, '355589e4-5fb9-735f-8fa5-595c8f3609c2', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:35.508975Z", 0], "agreed": ["3953d11d/1"], "closed": false, "source": "decision", "episode": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "outcome": "worked", "feedback": null}'),
	(2, 'da60660b-e5f3-b2e5-2a0e-d217aafe3072', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:35.956286Z", 1], "agreed": ["3953d11d/2"], "closed": false, "source": "decision", "episode": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "outcome": "corrected", "feedback": null}'),
	(1, '23db4abc-a352-6f11-a9c6-5fd8a456115f', '{"kind": "refund", "given": {}, "stamp": ["2026-12-31T02:37:35.956286Z", 1], "agreed": ["945331e0/1"], "closed": false, "source": "refusal", "episode": "47aeba9f-61df-280e-bad8-1e880f081268", "outcome": "corrected", "feedback": null}'),
	(3, 'f5ebf000-65d2-f291-5010-870978dddb2a', '{"kind": "summary", "given": {}, "stamp": ["2026-12-31T02:37:36.429078Z", 18], "agreed": ["6408f558/1"], "closed": false, "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "outcome": "corrected", "feedback": null}'),
	(3, 'c02cb035-8cd9-6fa6-27f4-fcec2a51a732', '{"kind": "summary", "given": {}, "stamp": ["2026-12-31T02:37:36.239039Z", 17], "agreed": ["6408f558/1"], "closed": false, "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "outcome": "corrected", "feedback": null}');
INSERT INTO public.plan_items VALUES
	('a79a3c6ebc83', '4fd443aa-6c3f-97a4-9283-9c334e20ddae', 'default', 'editor', 'work', '{"fate": {"key": "4fd443aa6c3f97a492839c334e20ddae", "run": null, "time": "2026-12-31T02:37:36.239039Z", "type": "run-result", "cause": null, "state": "filed", "topic": "t5b6c94356e-mesh.run-result", "offset": 17, "reason": null, "status": null, "tenant": "default", "ticket": null, "held_out": null, "partition": 1}, "kept": null, "agent": "editor", "blame": null, "filing": {"at": "2026-12-31T02:37:39.207859Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "4fd443aa6c3f97a492839c334e20ddae", "given": [], "model": "own", "piece": "c02cb0358cd96fa627f4fcec2a51a732", "stamp": ["2026-12-31T02:37:36.239039Z", 17], "steps": ["look up summary"], "lesson": "Start with the conclusion.", "source": "work", "episode": "", "meaning": "6bc0daaaccabdbab9e082c5b5ef2902a", "outcome": "corrected", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": null, "generation": 0, "work_stamp": null}, "source": "work", "teaches": true, "judged_before": true}'),
	('a79a3c6ebc83', '650e8036-bb5e-60f4-8646-12f7c03e081f', 'default', 'editor', 'work', '{"fate": {"key": "650e8036bb5e60f4864612f7c03e081f", "run": null, "time": "2026-12-31T02:37:36.429078Z", "type": "run-result", "cause": null, "state": "filed", "topic": "t5b6c94356e-mesh.run-result", "offset": 18, "reason": null, "status": null, "tenant": "default", "ticket": null, "held_out": null, "partition": 1}, "kept": null, "agent": "editor", "blame": null, "filing": {"at": "2026-12-31T02:37:39.312118Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "650e8036bb5e60f4864612f7c03e081f", "given": [], "model": "own", "piece": "f5ebf00065d2f2915010870978dddb2a", "stamp": ["2026-12-31T02:37:36.429078Z", 18], "steps": ["look up summary"], "lesson": "Start with the conclusion.", "source": "work", "episode": "", "meaning": "6bc0daaaccabdbab9e082c5b5ef2902a", "outcome": "corrected", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": null, "generation": 0, "work_stamp": null}, "source": "work", "teaches": true, "judged_before": true}');
INSERT INTO public.plans VALUES
	('884346131c23', '2026-12-31 02:37:37.311512+00', 'applied', '{"agent": "editor", "limit": null, "model": null, "since": null, "until": null, "tenant": null, "undo_blame": false}', '[["t5b6c94356e-mesh.run-result", 0, 0], ["t5b6c94356e-mesh.run-result", 1, 19], ["t5b6c94356e-mesh.human-reply", 1, 2], ["t5b6c94356e-mesh.human-reply", 0, 0], ["t5b6c94356e-mesh.feedback", 0, 0], ["t5b6c94356e-mesh.feedback", 1, 1], ["t5b6c94356e-mesh.remember", 0, 0], ["t5b6c94356e-mesh.remember", 1, 1], ["t5b6c94356e-mesh.ticket-closed", 0, 0], ["t5b6c94356e-mesh.ticket-closed", 1, 0]]'),
	('a79a3c6ebc83', '2026-12-31 02:37:38.943537+00', 'ready', '{"agent": "editor", "limit": null, "model": null, "since": null, "until": null, "tenant": null, "undo_blame": false}', '[["t5b6c94356e-mesh.run-result", 0, 0], ["t5b6c94356e-mesh.run-result", 1, 19], ["t5b6c94356e-mesh.human-reply", 1, 2], ["t5b6c94356e-mesh.human-reply", 0, 0], ["t5b6c94356e-mesh.feedback", 0, 0], ["t5b6c94356e-mesh.feedback", 1, 1], ["t5b6c94356e-mesh.remember", 0, 0], ["t5b6c94356e-mesh.remember", 1, 1], ["t5b6c94356e-mesh.ticket-closed", 0, 0], ["t5b6c94356e-mesh.ticket-closed", 1, 0]]');
INSERT INTO public.record OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'default', '{"at": "2026-12-31T02:37:31.397947Z", "case": "A question about shipping.", "kind": "shipping", "type": "run-result", "what": "filed", "about": null, "event": "a3ace0fb1b25646cfb03b76c141132ec", "given": [], "model": "own", "piece": "d1baba11a0941bdab7c502d4026caa11", "stamp": ["2026-12-31T02:37:28.968476Z", 0], "steps": ["look up shipping"], "lesson": "Check the postcode before booking a courier.", "source": "work", "episode": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "meaning": "88fcb3ad03807f2823a7e434570e13d2", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 2, 'default', '{"at": "2026-12-31T02:37:31.610925Z", "case": "A question about delivery.", "kind": "delivery", "type": "run-result", "what": "filed", "about": null, "event": "84e1a3916a99e52045a3ea3647f99cef", "given": [], "model": "own", "piece": "a950a8a1e3d3d90c144b6d067139212f", "stamp": ["2026-12-31T02:37:31.552001Z", 1], "steps": ["look up delivery"], "lesson": "Look up the postal code before a courier is booked.", "source": "work", "episode": "fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313", "meaning": "106f678cecd59e4f7f417b036ab8b4b4", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "1f18f293-8c07-45ca-a8f4-ca7970d8e653", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 3, 'default', '{"at": "2026-12-31T02:37:32.121583Z", "by": "manager", "run": null, "into": "7d6ac10e-093d-016b-38f3-51fe1550ca22", "note": "", "role": "regrade", "what": "merged", "event": null, "stamp": null, "lesson": "Look up the postal code before a courier is booked.", "episode": "fd1b8b5d-fa5f-24bb-9f11-a986ca5cd313", "wordings": ["106f678cecd59e4f7f417b036ab8b4b4"], "lesson_id": "1f18f293-8c07-45ca-a8f4-ca7970d8e653", "successor": "c0fc9f1e-89e9-9aa6-542b-b50f8861f9cb", "same_meaning": true, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 4, 'default', '{"at": "2026-12-31T02:37:32.266193Z", "case": "A question about refund.", "kind": "refund", "type": "run-result", "what": "filed", "about": null, "event": "694d13559adda2f34e37a58a9c51644c", "given": [], "model": "own", "piece": "3dfda21da093183a088f4cb43c0df341", "stamp": ["2026-12-31T02:37:32.140890Z", 2], "steps": ["look up refund"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "fa2c48de-ce67-c00f-04cd-bfeb64082f0d", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 5, 'default', '{"at": "2026-12-31T02:37:32.508814Z", "case": "A question about refund.", "kind": "refund", "type": "run-result", "what": "filed", "about": null, "event": "4a191ba9b7f8b1e6a2a0bbdb60a1d828", "given": [], "model": "own", "piece": "cf1a9ccc648b9b1b8b653d5401bcdb44", "stamp": ["2026-12-31T02:37:32.359336Z", 3], "steps": ["look up refund"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "fa2c48de-ce67-c00f-04cd-bfeb64082f0d", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 6, 'default', '{"at": "2026-12-31T02:37:32.673482Z", "case": "A question about refund.", "kind": "refund", "type": "run-result", "what": "filed", "about": null, "event": "0c24f379b7634d60f816219a3f7b4939", "given": [], "model": "own", "piece": "a08d2a8975450255fb0aa54abb1764aa", "stamp": ["2026-12-31T02:37:32.604050Z", 4], "steps": ["look up refund"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "fa2c48de-ce67-c00f-04cd-bfeb64082f0d", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 7, 'default', '{"at": "2026-12-31T02:37:32.892673Z", "case": "A question about refund.", "kind": "refund", "type": "run-result", "what": "filed", "about": null, "event": "7244981342f3370880ba67c04e723252", "given": ["fa2c48de-ce67-c00f-04cd-bfeb64082f0d"], "model": "own", "piece": "112fd1ab555f60cbde14eea589ed416f", "stamp": ["2026-12-31T02:37:32.804269Z", 5], "steps": ["look up refund"], "lesson": null, "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "meaning": null, "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": ["cff6e53ee99abb6784619c4e64b6ded1"], "lesson_id": "", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 8, 'default', '{"at": "2026-12-31T02:37:33.145155Z", "case": "A question about refund.", "kind": "refund", "type": "feedback", "what": "filed", "about": "7244981342f3370880ba67c04e723252", "event": "b7336b7aa665c97b53a80740e35f3a0a", "given": ["fa2c48de-ce67-c00f-04cd-bfeb64082f0d"], "model": "own", "piece": "112fd1ab555f60cbde14eea589ed416f", "stamp": ["2026-12-31T02:37:33.029584Z", 0], "steps": ["look up refund"], "lesson": "Ask [name]''s kind of customer for the order number.", "source": "work", "episode": "ac0672b9-ef88-7fd3-6dd2-fa2b7ea8bafa", "meaning": "0e10a3191adcc9249104aaf69ea2eb28", "outcome": "failed", "same_as": null, "first_at": null, "replaces": [], "subjects": ["cff6e53ee99abb6784619c4e64b6ded1"], "lesson_id": "11f0bfc6-dd5f-b11b-6011-20fbd7dd1fbe", "generation": 0, "work_stamp": ["2026-12-31T02:37:32.804269Z", 5]}', DEFAULT, DEFAULT, DEFAULT),
	(1, 9, 'default', '{"at": "2026-12-31T02:37:33.294013Z", "case": "A question about damage.", "kind": "damage", "type": "run-result", "what": "filed", "about": null, "event": "63060ece6e9b62ddb5d005e2888032e4", "given": [], "model": "own", "piece": "627d696d560f5194489566290e679878", "stamp": ["2026-12-31T02:37:33.220906Z", 6], "steps": ["look up damage"], "lesson": "Ask for a photo of the damage.", "source": "work", "episode": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "meaning": "77334492288b9f8cca96e555ef5446f2", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "1d6d5e6e-70df-ae59-6f37-51e495516b2c", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 10, 'default', '{"at": "2026-12-31T02:37:33.388800Z", "case": "A question about damage.", "kind": "damage", "type": "run-result", "what": "filed", "about": null, "event": "501cb7930e16bd590da690c143dedf6e", "given": [], "model": "own", "piece": "e21db22913ef83f10fc69f7650a9b26a", "stamp": ["2026-12-31T02:37:33.345339Z", 7], "steps": ["look up damage"], "lesson": "Get a picture of the damage first.", "source": "work", "episode": "7efee2e6-ab0c-1b9f-0f5e-03958928ebe5", "meaning": "77334492288b9f8cca96e555ef5446f2", "outcome": "worked", "same_as": {"kind": "damage", "epoch": 1, "lesson": "1d6d5e6e-70df-ae59-6f37-51e495516b2c", "source": "work", "episode": null, "meaning": "77334492288b9f8cca96e555ef5446f2"}, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "1d6d5e6e-70df-ae59-6f37-51e495516b2c", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 11, 'default', '{"at": "2026-12-31T02:37:33.535319Z", "case": "A question about complaint.", "kind": "complaint", "type": "run-result", "what": "filed", "about": null, "event": "ae7b14bc2f6b3c43b3e88eed04d4203a", "given": [], "model": "own", "piece": "53effc16b5301faa5f8e927a7bcf5642", "stamp": ["2026-12-31T02:37:33.451382Z", 8], "steps": ["look up complaint"], "lesson": "Apologise before explaining.", "source": "work", "episode": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "meaning": "2e00f5b330dee82861684c14452ad476", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "aa193ec5-bb5f-effa-9d96-7018e0ebc671", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 12, 'default', '{"at": "2026-12-31T02:37:33.680488Z", "by": "reviewer", "run": null, "into": null, "note": "House style.", "role": "person", "what": "confirmed", "event": null, "stamp": null, "lesson": "Apologise before explaining.", "episode": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "wordings": ["2e00f5b330dee82861684c14452ad476"], "lesson_id": "aa193ec5-bb5f-effa-9d96-7018e0ebc671", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 13, 'default', '{"at": "2026-12-31T02:37:33.747503Z", "case": "A question about complaint.", "kind": "complaint", "type": "run-result", "what": "filed", "about": null, "event": "34ddd0faba990d3adf6ac40f41bee372", "given": [], "model": "own", "piece": "e2382418fafd1d6995464deed8a1c634", "stamp": ["2026-12-31T02:37:33.686019Z", 9], "steps": ["look up complaint"], "lesson": "Name a day for the fix.", "source": "work", "episode": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "meaning": "231340b06eef98db74fe18ae466d3ac3", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "388dafd9-773d-9c20-8f9b-6cb9956484bf", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 14, 'default', '{"at": "2026-12-31T02:37:34.010257Z", "by": "own", "run": "ce1ebd0661c8dda8e2191632c2ea2e8d", "into": null, "note": null, "role": "judge", "what": "contradicted", "event": "ce1ebd0661c8dda8e2191632c2ea2e8d", "stamp": null, "lesson": "Apologise before explaining.", "episode": "6100ef97-fdf4-b3a4-f16f-d5c5849ed76a", "wordings": ["2e00f5b330dee82861684c14452ad476"], "lesson_id": "aa193ec5-bb5f-effa-9d96-7018e0ebc671", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 15, 'default', '{"at": "2026-12-31T02:37:34.010257Z", "case": "A question about complaint.", "kind": "complaint", "type": "run-result", "what": "filed", "about": null, "event": "ce1ebd0661c8dda8e2191632c2ea2e8d", "given": ["aa193ec5-bb5f-effa-9d96-7018e0ebc671"], "model": "own", "piece": "6ad8eb30373dc05866fa9dfbe43f19e0", "stamp": ["2026-12-31T02:37:33.916048Z", 10], "steps": ["look up complaint"], "lesson": null, "source": "work", "episode": "78c952b5-7833-f0cf-a44d-1fd9d83ec4c2", "meaning": null, "outcome": "failed", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 16, 'default', '{"at": "2026-12-31T02:37:34.056654Z", "case": "A question about discount.", "kind": "discount", "type": "run-result", "what": "filed", "about": null, "event": "40087b40b59924de271084355f5de8ac", "given": [], "model": "own", "piece": "35883a38577863bd1c38dd7d4e567c56", "stamp": ["2026-12-31T02:37:34.018962Z", 11], "steps": ["look up discount"], "lesson": "Give a voucher to anyone who asks.", "source": "work", "episode": "eb544468-c032-cf25-e711-ec5144a6667f", "meaning": "d47a07036bf4990cb5b383a7eaef251f", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 17, 'default', '{"at": "2026-12-31T02:37:34.205879Z", "by": "reviewer", "run": null, "into": null, "note": "Too generous.", "role": "person", "what": "retired", "event": null, "stamp": null, "lesson": "Give a voucher to anyone who asks.", "episode": "eb544468-c032-cf25-e711-ec5144a6667f", "wordings": ["d47a07036bf4990cb5b383a7eaef251f"], "lesson_id": "34cbc05d-e7e0-cd3c-41bd-c9dc52356e7b", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 18, 'default', '{"at": "2026-12-31T02:37:34.278139Z", "case": "A question about discount.", "kind": "discount", "type": "run-result", "what": "filed", "about": null, "event": "9de237fe37019d9ba5fe1eea80f57cbb", "given": [], "model": "own", "piece": "151b29e651f571af8036f8237b947300", "stamp": ["2026-12-31T02:37:34.224216Z", 12], "steps": ["look up discount"], "lesson": "Give vouchers only for late parcels.", "source": "work", "episode": "04259ead-9d2b-173c-bd53-810d843289fa", "meaning": "cd12b88fcf08f45e36d9478bd2aeed1d", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "1606c20a-c510-008d-4638-4213b54b4594", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 19, 'default', '{"at": "2026-12-31T02:37:34.439807Z", "case": "A question about returns.", "kind": "returns", "type": "run-result", "what": "filed", "about": null, "event": "f991fb016eb1e7d64a1dba6283c85914", "given": [], "model": "own", "piece": "b0c5a22f3cef170ea560c072370e541e", "stamp": ["2026-12-31T02:37:34.352110Z", 13], "steps": ["look up returns"], "lesson": "Take returns for a month.", "source": "work", "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "meaning": "94390c3d0337f8a24f40d420f4dd6594", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "d46bb1e5-6f49-926e-c95c-3c70b2043c7c", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 20, 'default', '{"at": "2026-12-31T02:37:34.601235Z", "case": "A question about returns.", "kind": "returns", "type": "run-result", "what": "filed", "about": null, "event": "63fe8394f706059e06c866e3e3a7033d", "given": [], "model": "own", "piece": "f1476ce6c79e7e461d4e0da96fdb3acb", "stamp": ["2026-12-31T02:37:34.522874Z", 14], "steps": ["look up returns"], "lesson": "Take returns for a year.", "source": "work", "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "meaning": "4616aff30999b8bd7c9b19615383c408", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [{"kind": "returns", "epoch": 1, "lesson": "d46bb1e5-6f49-926e-c95c-3c70b2043c7c", "source": "work", "episode": null, "meaning": "94390c3d0337f8a24f40d420f4dd6594"}], "subjects": [], "lesson_id": "d044c062-699e-c44a-8350-8b95bcd00e5f", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 21, 'default', '{"at": "2026-12-31T02:37:34.601235Z", "by": "own", "run": null, "into": null, "note": null, "role": "judge", "what": "replaced", "event": "63fe8394f706059e06c866e3e3a7033d", "stamp": ["2026-12-31T02:37:34.522874Z", 14], "lesson": "Take returns for a month.", "episode": "", "wordings": ["94390c3d0337f8a24f40d420f4dd6594"], "lesson_id": "d46bb1e5-6f49-926e-c95c-3c70b2043c7c", "successor": "d044c062-699e-c44a-8350-8b95bcd00e5f", "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 22, 'default', '{"at": "2026-12-31T02:37:34.779636Z", "by": "reviewer", "run": null, "into": null, "note": "Never our policy.", "role": "person", "what": "retired", "event": null, "stamp": null, "lesson": "Take returns for a year.", "episode": "d3b2fd48-b89b-f2cb-a5b9-32fa87ed3c1c", "wordings": ["4616aff30999b8bd7c9b19615383c408"], "lesson_id": "d044c062-699e-c44a-8350-8b95bcd00e5f", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 23, 'default', '{"at": "2026-12-31T02:37:34.872945Z", "case": "A question about cancellation.", "kind": "cancellation", "type": "run-result", "what": "filed", "about": null, "event": "0f51350c9aa5e1518257faa79cbd0c40", "given": [], "model": "own", "piece": "143258a15c20c997af9b4aaece82cc41", "stamp": ["2026-12-31T02:37:34.795627Z", 15], "steps": ["look up cancellation"], "lesson": "Cancel without asking why.", "source": "work", "episode": "66c7e23c-ebf7-f33c-9d24-bb130278b899", "meaning": "e06323ff4b55b6f0789657f014d4dbb9", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "df9e8f75-638d-d264-7a1e-6837b118a7fa", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 24, 'default', '{"at": "2026-12-31T02:37:35.021589Z", "by": "own", "run": "1b0c593b5a6345420311c07ef9fe3fab", "into": null, "note": null, "role": "judge", "what": "retired", "event": "1b0c593b5a6345420311c07ef9fe3fab", "stamp": null, "lesson": "Cancel without asking why.", "episode": "66c7e23c-ebf7-f33c-9d24-bb130278b899", "wordings": ["e06323ff4b55b6f0789657f014d4dbb9"], "lesson_id": "df9e8f75-638d-d264-7a1e-6837b118a7fa", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 25, 'default', '{"at": "2026-12-31T02:37:35.021589Z", "case": null, "kind": "cancellation", "type": "run-result", "what": "filed", "about": null, "event": "1b0c593b5a6345420311c07ef9fe3fab", "given": ["df9e8f75-638d-d264-7a1e-6837b118a7fa"], "model": "own", "piece": "fb44219907c6e80fe528aca4b28e4d84", "stamp": ["2026-12-31T02:37:34.965928Z", 16], "steps": [], "lesson": null, "source": "work", "episode": "778d5862-43a7-33f4-762d-da317cb0a5bb", "meaning": null, "outcome": "failed", "same_as": null, "first_at": null, "replaces": [], "subjects": ["2a1be50b8b751fbce4c856b87927c96b"], "lesson_id": "9a06813d-e628-c785-b3f9-fa3a15cab9e8", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 26, 'default', '{"at": "2026-12-31T02:37:35.442435Z", "case": "cuedh", "kind": "voucher", "type": "remember", "what": "filed", "about": null, "event": "6df987c2b01cdd98834184499188942d", "given": [], "model": null, "piece": "ae9d610dd51403800e251e6f82220ceb", "stamp": ["2026-12-31T02:37:35.404038Z", 0], "steps": [], "lesson": "Gift cards never expire.", "source": "work", "episode": "ae25465b-9000-febd-0a0e-9c98d1721fda", "meaning": "360a1c26f4af2b7235e1996b399cc6c3", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "688ff55d-197c-4daf-a039-774441f19acb", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(2, 27, 'default', '{"at": "2026-12-31T02:37:35.877836Z", "case": "cuedj", "kind": "refund", "type": "human-reply", "what": "filed", "about": null, "event": "e5892cb684b7bf1b2109b0599f5730b1", "given": [], "model": "intent", "piece": "355589e45fb9735f8fa5595c8f3609c2", "stamp": ["2026-12-31T02:37:35.508975Z", 0], "steps": [], "lesson": "Approves refunds under 100.", "source": "decision", "episode": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "meaning": "978e5829d0324290e7f36edac9953572", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(2, 28, 'default', '{"at": "2026-12-31T02:37:36.045517Z", "case": "cueeb", "kind": "refund", "type": "human-reply", "what": "filed", "about": null, "event": "c868b339890db3009e8f95643e776326", "given": [], "model": "intent", "piece": "da60660be5f3b2e52a0ed217aafe3072", "stamp": ["2026-12-31T02:37:35.956286Z", 1], "steps": [], "lesson": "Refuses refunds under 100. — Audit week.", "source": "decision", "episode": "9f7e92ca-fe5d-089c-fb51-3298bc7145bc", "meaning": "417078d7e3dd5d1b78f164ef12b79046", "outcome": "corrected", "same_as": {"kind": "refund", "epoch": 1, "lesson": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "source": "decision", "episode": null, "meaning": "978e5829d0324290e7f36edac9953572"}, "first_at": null, "replaces": [{"kind": "refund", "epoch": 1, "lesson": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "source": "decision", "episode": null, "meaning": "978e5829d0324290e7f36edac9953572"}], "subjects": [], "lesson_id": "3953d11d-78ca-08e8-2c58-8ceac5cc6141", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(1, 29, 'default', '{"at": "2026-12-31T02:37:36.045517Z", "case": "cueeb", "kind": "refund", "type": "human-reply", "what": "filed", "about": null, "event": "c868b339890db3009e8f95643e776326", "given": [], "model": "intent", "piece": "23db4abca3526f11a9c65fd8a456115f", "stamp": ["2026-12-31T02:37:35.956286Z", 1], "steps": [], "lesson": "Audit week.", "source": "refusal", "episode": "47aeba9f-61df-280e-bad8-1e880f081268", "meaning": "29276901452668644b17dbe272c65906", "outcome": "corrected", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "945331e0-3029-082e-5627-1e05188ae5ea", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 30, 'default', '{"at": "2026-12-31T02:37:36.362228Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "4fd443aa6c3f97a492839c334e20ddae", "given": [], "model": "own", "piece": "c02cb0358cd96fa627f4fcec2a51a732", "stamp": ["2026-12-31T02:37:36.239039Z", 17], "steps": ["look up summary"], "lesson": "Write it all.", "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "meaning": "9d960b9a7e1e268e23db4ac16e5b373d", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 31, 'default', '{"at": "2026-12-31T02:37:36.474620Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "650e8036bb5e60f4864612f7c03e081f", "given": [], "model": "own", "piece": "f5ebf00065d2f2915010870978dddb2a", "stamp": ["2026-12-31T02:37:36.429078Z", 18], "steps": ["look up summary"], "lesson": "Write it all.", "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "meaning": "9d960b9a7e1e268e23db4ac16e5b373d", "outcome": "worked", "same_as": null, "first_at": null, "replaces": [], "subjects": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "generation": 0, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 32, 'default', '{"at": "2026-12-31T02:37:38.170187Z", "by": null, "run": null, "into": null, "note": null, "role": "replay", "what": "superseded", "event": "4fd443aa6c3f97a492839c334e20ddae", "stamp": null, "lesson": null, "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "wordings": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 33, 'default', '{"at": "2026-12-31T02:37:38.170187Z", "by": null, "run": null, "into": null, "note": null, "role": "replay", "what": "superseded", "event": "650e8036bb5e60f4864612f7c03e081f", "stamp": null, "lesson": null, "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "wordings": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "successor": null, "same_meaning": false, "archived_with": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 34, 'default', '{"at": "2026-12-31T02:37:38.170187Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "4fd443aa6c3f97a492839c334e20ddae", "given": [], "model": "own", "piece": "c02cb0358cd96fa627f4fcec2a51a732", "stamp": ["2026-12-31T02:37:36.239039Z", 17], "steps": ["look up summary"], "lesson": "Start with the background.", "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "meaning": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "outcome": "corrected", "same_as": null, "first_at": "2026-12-31T02:37:36.362228Z", "replaces": [], "subjects": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "generation": 1, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT),
	(3, 35, 'default', '{"at": "2026-12-31T02:37:38.170187Z", "case": "A question about summary.", "kind": "summary", "type": "run-result", "what": "filed", "about": null, "event": "650e8036bb5e60f4864612f7c03e081f", "given": [], "model": "own", "piece": "f5ebf00065d2f2915010870978dddb2a", "stamp": ["2026-12-31T02:37:36.429078Z", 18], "steps": ["look up summary"], "lesson": "Start with the background.", "source": "work", "episode": "3fe9e079-0a09-e1ac-f3b7-0b64e7025940", "meaning": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "outcome": "corrected", "same_as": null, "first_at": "2026-12-31T02:37:36.474620Z", "replaces": [], "subjects": [], "lesson_id": "6408f558-99ca-0591-baa4-4dab343a1670", "generation": 1, "work_stamp": null}', DEFAULT, DEFAULT, DEFAULT);
INSERT INTO public.redactions OVERRIDING SYSTEM VALUE VALUES
	(1, '{"check": 1894, "digest": "e242546ed42ae4c116c100dd4416ebc46438c5490c406a72af10a3fa4ad66b33", "length": 12}', NULL);
INSERT INTO public.spend VALUES
	('default', '2026-12-31', 'clerk', 'manager', 1, 395, 16),
	('default', '2026-12-31', 'clerk', 'own', 18, 11729, 515),
	('default', '2026-12-31', 'boss', 'intent', 2, 1959, 58),
	('default', '2026-12-31', 'editor', 'own', 6, 3860, 160);
INSERT INTO public.weekly_outcomes VALUES
	(1, '2026-12-28', 'shipping', 'worked', 1),
	(1, '2026-12-28', 'delivery', 'worked', 1),
	(1, '2026-12-28', 'refund', 'worked', 3),
	(1, '2026-12-28', 'refund', 'failed', 1),
	(1, '2026-12-28', 'damage', 'worked', 2),
	(1, '2026-12-28', 'complaint', 'worked', 2),
	(1, '2026-12-28', 'complaint', 'failed', 1),
	(1, '2026-12-28', 'discount', 'worked', 2),
	(1, '2026-12-28', 'returns', 'worked', 2),
	(1, '2026-12-28', 'cancellation', 'worked', 1),
	(1, '2026-12-28', 'cancellation', 'failed', 1),
	(1, '2026-12-28', 'voucher', 'worked', 1),
	(2, '2026-12-28', 'refund', 'worked', 1),
	(2, '2026-12-28', 'refund', 'corrected', 1),
	(3, '2026-12-28', 'summary', 'corrected', 2);
SELECT pg_catalog.setval('public.agents_id_seq', 4, true);
SELECT pg_catalog.setval('public.audit_id_seq', 3, true);
SELECT pg_catalog.setval('public.record_seq_seq', 35, true);
SELECT pg_catalog.setval('public.redactions_id_seq', 1, true);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_tenant_name_key UNIQUE (tenant, name);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.daily_tokens
    ADD CONSTRAINT daily_tokens_pkey PRIMARY KEY (tenant, day);
ALTER TABLE ONLY public.deferred
    ADD CONSTRAINT deferred_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.lookup_keys
    ADD CONSTRAINT episode_keys_pkey PRIMARY KEY (agent_id, key, id);
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT episodes_pkey PRIMARY KEY (agent_id, id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.forgotten
    ADD CONSTRAINT forgotten_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_pkey PRIMARY KEY (former);
ALTER TABLE ONLY public.imported_salts
    ADD CONSTRAINT imported_salts_pkey PRIMARY KEY (agent_id, salt);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.kinds
    ADD CONSTRAINT kinds_pkey PRIMARY KEY (agent_id, kind);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT lessons_pkey PRIMARY KEY (agent_id, id);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (tenant, agent);
ALTER TABLE ONLY public.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY (agent_id, key);
ALTER TABLE ONLY public.plan_items
    ADD CONSTRAINT plan_items_pkey PRIMARY KEY (plan, key, source);
ALTER TABLE ONLY public.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.record
    ADD CONSTRAINT record_pkey PRIMARY KEY (agent_id, seq);
ALTER TABLE ONLY public.redactions
    ADD CONSTRAINT redactions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spend
    ADD CONSTRAINT spend_pkey PRIMARY KEY (tenant, day, agent, model);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (agent_id, digest);
ALTER TABLE ONLY public.weekly_outcomes
    ADD CONSTRAINT weekly_outcomes_pkey PRIMARY KEY (agent_id, week, kind, outcome);
CREATE INDEX deferred_awaits_idx ON public.deferred USING btree (awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX deferred_lane_retry_at_idx ON public.deferred USING btree (lane, retry_at);
CREATE INDEX deferred_since_idx ON public.deferred USING btree (since);
CREATE INDEX episodes_agent_id_expr_last_seen_id_idx ON public.episodes USING btree (agent_id, ((review = 'confirmed'::text)), last_seen, id COLLATE "C") WHERE live;
CREATE INDEX episodes_agent_id_last_seen_idx ON public.episodes USING btree (agent_id, last_seen) WHERE (review = 'retired'::text);
CREATE INDEX episodes_agent_id_lesson_id_idx ON public.episodes USING btree (agent_id, lesson_id) WHERE (merged_into IS NULL);
CREATE INDEX episodes_agent_id_merged_into_idx ON public.episodes USING btree (agent_id, merged_into) WHERE (merged_into IS NOT NULL);
CREATE INDEX episodes_agent_id_version_idx ON public.episodes USING btree (agent_id, version);
CREATE INDEX episodes_embedded_idx ON public.episodes USING btree (embedded) WHERE (merged_into IS NULL);
CREATE INDEX episodes_tenant_urgency_last_seen_idx ON public.episodes USING btree (tenant, urgency, last_seen DESC) WHERE (urgency IS NOT NULL);
CREATE INDEX events_agent_id_ticket_idx ON public.events USING btree (agent_id, ticket) WHERE (held_out IS NOT NULL);
CREATE INDEX events_agent_id_ticket_idx1 ON public.events USING btree (agent_id, ticket) WHERE (ticket IS NOT NULL);
CREATE INDEX events_tenant_state_at_idx ON public.events USING btree (tenant, state, at);
CREATE INDEX former_names_name_idx ON public.former_names USING btree (name);
CREATE INDEX lessons_agent_id_kinds_rank_last_seen_id_idx ON public.lessons USING btree (agent_id, (kinds[1]), rank, last_seen, id COLLATE "C") WHERE live;
CREATE INDEX lessons_agent_id_merged_into_idx ON public.lessons USING btree (agent_id, merged_into) WHERE (merged_into IS NOT NULL);
CREATE INDEX lessons_agent_id_rank_last_seen_id_idx ON public.lessons USING btree (agent_id, rank, last_seen, id COLLATE "C") WHERE live;
CREATE INDEX lessons_agent_id_version_idx ON public.lessons USING btree (agent_id, version);
CREATE INDEX lessons_embedded_idx ON public.lessons USING btree (embedded) WHERE (merged_into IS NULL);
CREATE INDEX lessons_tenant_urgency_last_seen_idx ON public.lessons USING btree (tenant, urgency, last_seen DESC) WHERE (urgency IS NOT NULL);
CREATE UNIQUE INDEX one_current_verdict_an_event ON public.record USING btree (event, agent_id, ((entry ->> 'source'::text)), ((entry ->> 'generation'::text))) WHERE (what = 'filed'::text);
CREATE UNIQUE INDEX one_open_work_episode_a_kind ON public.lookup_keys USING btree (agent_id, key) WHERE (key ~~ 'open:%'::text);
CREATE UNIQUE INDEX one_token_a_name ON public.tokens USING btree (name, COALESCE(tenant, ''::text)) WHERE (revoked IS NULL);
CREATE INDEX plan_items_plan_tenant_agent_idx ON public.plan_items USING btree (plan, tenant, agent);
CREATE INDEX record_agent_id_episode_seq_idx ON public.record USING btree (agent_id, episode, seq);
CREATE INDEX record_agent_id_expr_idx ON public.record USING btree (agent_id, ((entry ->> 'about'::text))) WHERE ((entry ->> 'about'::text) IS NOT NULL);
CREATE INDEX record_agent_id_expr_seq_idx ON public.record USING btree (agent_id, ((entry ->> 'lesson_id'::text)), seq) WHERE ((entry ->> 'lesson_id'::text) <> ''::text);
CREATE INDEX record_agent_id_seq_idx ON public.record USING btree (agent_id, seq) WHERE ((what = 'filed'::text) AND ((entry ->> 'lesson'::text) IS NOT NULL) AND ((entry ->> 'outcome'::text) <> 'worked'::text) AND ((entry ->> 'source'::text) <> 'decision'::text));
CREATE INDEX record_event_idx ON public.record USING btree (event) WHERE (what = 'superseded'::text);
CREATE INDEX record_event_idx1 ON public.record USING btree (event) WHERE (what = 'ungraded'::text);
CREATE INDEX record_expr_idx ON public.record USING gin (((entry -> 'subjects'::text))) WHERE ((entry -> 'subjects'::text) <> '[]'::jsonb);
CREATE INDEX record_tenant_seq_idx ON public.record USING btree (tenant, seq) WHERE (what = 'filed'::text);
CREATE INDEX vector_uses_agent_id_digest_idx ON public.vector_uses USING btree (agent_id, digest);
CREATE UNIQUE INDEX vector_uses_agent_id_episode_digest_idx ON public.vector_uses USING btree (agent_id, episode, digest) WHERE (episode IS NOT NULL);
CREATE UNIQUE INDEX vector_uses_agent_id_lesson_digest_idx ON public.vector_uses USING btree (agent_id, lesson, digest) WHERE (lesson IS NOT NULL);
CREATE TRIGGER delete_unused_vector AFTER DELETE ON public.vector_uses FOR EACH ROW EXECUTE FUNCTION public.delete_unused_vector();
ALTER TABLE ONLY public.deferred
    ADD CONSTRAINT deferred_key_fkey FOREIGN KEY (key) REFERENCES public.events(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.imported_salts
    ADD CONSTRAINT imported_salts_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.kinds
    ADD CONSTRAINT kinds_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT lessons_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.plan_items
    ADD CONSTRAINT plan_items_plan_fkey FOREIGN KEY (plan) REFERENCES public.plans(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.vector_uses
    ADD CONSTRAINT vector_uses_agent_id_digest_fkey FOREIGN KEY (agent_id, digest) REFERENCES public.vectors(agent_id, digest) ON DELETE CASCADE;
ALTER TABLE ONLY public.vector_uses
    ADD CONSTRAINT vector_uses_agent_id_episode_fkey FOREIGN KEY (agent_id, episode) REFERENCES public.episodes(agent_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.vector_uses
    ADD CONSTRAINT vector_uses_agent_id_lesson_fkey FOREIGN KEY (agent_id, lesson) REFERENCES public.lessons(agent_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.weekly_outcomes
    ADD CONSTRAINT weekly_outcomes_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
