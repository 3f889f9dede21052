SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.agents (
    id bigint NOT NULL,
    tenant text NOT NULL,
    name text NOT NULL,
    live integer DEFAULT 0 NOT NULL,
    version bigint DEFAULT 0 NOT NULL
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
    payload text NOT NULL
);
CREATE TABLE public.episode_keys (
    agent_id bigint NOT NULL,
    key text NOT NULL,
    episode text NOT NULL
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
    state jsonb NOT NULL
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
    CONSTRAINT events_state_check CHECK ((state = ANY (ARRAY['filed'::text, 'skipped'::text, 'deferred'::text, 'failed'::text])))
);
CREATE TABLE public.former_names (
    former text NOT NULL,
    name text NOT NULL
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
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text])))
);
CREATE UNLOGGED TABLE public.leases (
    name uuid NOT NULL,
    holder uuid NOT NULL,
    until timestamp with time zone NOT NULL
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
    fingerprint jsonb NOT NULL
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
CREATE TABLE public.vectors (
    agent_id bigint NOT NULL,
    episode text NOT NULL,
    embedder text NOT NULL,
    digests text[] NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.vectors ALTER COLUMN data SET STORAGE EXTERNAL;
INSERT INTO public.agents OVERRIDING SYSTEM VALUE VALUES
	(4, 'default', 'boss', 3, 4),
	(2, 'acme', 'clerk', 2, 2),
	(5, 'acme', 'boss', 1, 1),
	(6, 'default', 'scribe', 1, 3),
	(7, 'default', 'editor', 1, 2),
	(1, 'default', 'clerk', 15, 33),
	(3, 'default', 'billing', 1, 1),
	(8, 'default', 'quiet', 0, 0),
	(9, 'acme', 'packer', 0, 0),
	(10, 'default', 'night_clerk', 0, 0);
INSERT INTO public.audit OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-12-26 21:18:23.708701+00', 'replay', 'admin', '{"plan": "15edfccb3a51", "events": 2, "undo_blame": false}'),
	(2, '2026-12-26 21:18:29.554768+00', 'redact', 'admin', '{"characters": 12}'),
	(3, '2026-12-26 21:18:32.598319+00', 'pause', 'admin', '{"agent": "packer", "tenant": "acme"}');
INSERT INTO public.daily_tokens VALUES
	('acme', '2026-12-26', 2581),
	('default', '2026-12-26', 35510);
INSERT INTO public.deferred VALUES
	('515191c5-caa5-0aee-988c-94140a4ccfc3', 'cca1ac5b-2b74-2f05-35bd-9057f2a8c19d', 'manager', '2026-12-26 21:18:32.810706+00', '2026-12-26 21:18:37.810706+00', 1, '{"case":{"key":"515191c5caa50aee988c94140a4ccfc3","ticket":null,"stamp":["2026-03-14T08:00:00Z",0],"kind":"packing","event":{"id":"masked","agent":"packer","time":"2026-03-14T08:00:00Z","tenant":"acme","origin":"work","ticket":null,"responsibility":"packing","labels":[],"type":"run-result","title":null,"input":"A customer at [email] asks about a packing.","steps":[{"action":"read the packing request","input":null,"result":null},{"action":"answer it (worked)","input":null,"result":null}],"output":"cueeb","status":"succeeded","failure":null,"recalled":[]}},"fate":{"key":"515191c5caa50aee988c94140a4ccfc3","type":"run-result","state":"deferred","time":"2026-03-14T08:00:00Z","tenant":"acme","reason":null,"cause":null,"topic":"t98987378c5-mesh.run-result","partition":0,"offset":0,"ticket":null,"status":"succeeded","held_out":null},"arrived":"2026-12-26T21:18:32.799000Z","traceparent":null}'),
	('bb797bfa-113f-e164-942a-c0de0ca1cfde', '95b5d004-0507-a55a-7d66-d1427ae19ced', 'sleepy', '2026-12-26 21:18:32.98719+00', '2026-12-26 21:18:33.98719+00', 1, '{"case":{"key":"bb797bfa113fe164942ac0de0ca1cfde","ticket":null,"stamp":["2026-03-14T15:00:00Z",1],"kind":"reorder","event":{"id":"masked","agent":"night_clerk","time":"2026-03-14T15:00:00Z","tenant":"default","origin":"work","ticket":null,"responsibility":"reorder","labels":[],"type":"run-result","title":null,"input":"A customer at [email] asks about a reorder.","steps":[{"action":"read the reorder request","input":null,"result":null},{"action":"answer it (worked)","input":null,"result":null}],"output":"cueec","status":"succeeded","failure":null,"recalled":[]}},"fate":{"key":"bb797bfa113fe164942ac0de0ca1cfde","type":"run-result","state":"deferred","time":"2026-03-14T15:00:00Z","tenant":"default","reason":null,"cause":null,"topic":"t98987378c5-mesh.run-result","partition":0,"offset":1,"ticket":null,"status":"succeeded","held_out":null},"arrived":"2026-12-26T21:18:32.872000Z","traceparent":null}');
INSERT INTO public.episode_keys VALUES
	(2, 'open:refund', 'd41821f8-252f-b065-715d-5d59deb1760c'),
	(3, 'open:invoice', '9ab4b4e3-b464-242c-477e-38862cfbe19c'),
	(4, 'words:decision:978e5829d0324290e7f36edac9953572:refund', '84c451ae-27ab-2d74-90bc-f145808e5885'),
	(4, 'words:decision:e50d93edcb84bd2a316cc17f43a26f2a:refund', '84c451ae-27ab-2d74-90bc-f145808e5885'),
	(4, 'words:decision:6db1258fcbd3a9c99049080cd6c89803:refund', '453a06bb-29aa-e9dd-bcba-9c380f66e1f9'),
	(4, 'words:decision:8a52ad00bb7c7bd73c72b44397308e44:refund', '37136771-5258-8ab1-2c83-c9116862212a'),
	(5, 'words:decision:ddeb9ff892b0468cef2f44d510161bf9:refund', '11a63ac4-8e9c-981d-0fbf-41b7533d90e2'),
	(2, 'words:refusal:9a6379a929df2f5a97e90a64587c1063:refund', 'b3497d9a-d3a4-c8d0-0520-9ffc99d6350c'),
	(6, 'open:summary', 'db577992-c84e-7e12-5a95-893414f83efd'),
	(7, 'open:summary', 'a15d9e08-24d2-95c4-71f2-86732a00aa55'),
	(1, 'open:exchange', '127a54dc-35b7-6e87-e422-f9532cbfb0e4'),
	(1, 'open:damage', 'f4ce9100-46f4-3983-b3b8-1cd5b6cb458b'),
	(1, 'open:refund', '8a197067-d1a1-0255-8a0b-ee4d1d3a934a'),
	(1, 'open:greeting', '2a6d5cb8-52ce-4a53-16c7-652dd9212dd1'),
	(1, 'open:warranty', 'f158cf2b-737b-80a3-1fe6-4eba73f71d69'),
	(1, 'open:voucher', 'bb252b95-97a4-fa3e-3e07-13307e53568b'),
	(1, 'open:escalation', '4742f714-36e5-0f78-bc42-99cfa8273bf3'),
	(1, 'words:refusal:ee0b514ff78f059fee0b2a461a4d93bf:refund', '20db2601-ae06-5545-ca7b-61dc04f91801'),
	(1, 'words:refusal:755b932ed707d609112f5ab387ce83ec:refund', 'a921b410-9784-9202-bba7-cf9b12591fda'),
	(1, 'words:work:2e00f5b330dee82861684c14452ad476:complaint', '5d6c8ed7-d438-6443-a87c-76e1aa461d37'),
	(1, 'confirmed:complaint', '5d6c8ed7-d438-6443-a87c-76e1aa461d37'),
	(1, 'open:complaint', '8f5fd5c5-ebae-ef53-878f-e0a0b2763444'),
	(1, 'retired:discount', '4f1a11bb-b94a-a89d-39c0-27f777792382'),
	(1, 'words:work:d47a07036bf4990cb5b383a7eaef251f:discount', '4f1a11bb-b94a-a89d-39c0-27f777792382'),
	(1, 'words:work:e06323ff4b55b6f0789657f014d4dbb9:cancellation', '0c64bc9c-6f84-79dd-9682-b5971894caf8'),
	(1, 'retired:cancellation', '0c64bc9c-6f84-79dd-9682-b5971894caf8'),
	(1, 'open:cancellation', 'ff199212-32f8-d6c9-d0d8-90fe50a20ff4'),
	(1, 'open:upgrade', '032e5b73-9fb6-3f4a-2533-fac1967879a6'),
	(1, 'words:work:7f171541904d9cded98491d51d5b12de:parcel', 'cafcef0e-48c1-db1e-db1d-591bd57a1f5a'),
	(1, 'confirmed:parcel', 'cafcef0e-48c1-db1e-db1d-591bd57a1f5a'),
	(1, 'open:shipping', '9ce5c986-bee1-1bc2-d889-b7677fde425a'),
	(1, 'open:delivery', '9ce5c986-bee1-1bc2-d889-b7677fde425a');
INSERT INTO public.episodes VALUES
	(2, 'd41821f8-252f-b065-715d-5d59deb1760c', 'acme', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-05 21:00:00+00', 1, 'f3e316202984865106adc8c0ecbc443d', '', '{"id": "d41821f8-252f-b065-715d-5d59deb1760c", "cases": ["A customer at [email] asks about a refund."], "epoch": 1, "kinds": ["refund"], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Refund to the card that paid.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": ["0d190fb67d460198b068e5013764167a"], "last_seen": "2026-03-05T21:00:00Z", "agreements": 1, "first_seen": "2026-03-05T21:00:00Z", "merged_into": null, "steps_piece": "18dc3171f47819a4ec7342aae5778267", "steps_stamp": ["2026-03-05T21:00:00Z", 10], "lesson_stamp": ["2026-03-05T21:00:00Z", 10], "steps_worked": true, "outcome_piece": "18dc3171f47819a4ec7342aae5778267", "outcome_stamp": ["2026-03-05T21:00:00Z", 10], "contradictions": 0, "retired_by_blame": false}'),
	(3, '9ab4b4e3-b464-242c-477e-38862cfbe19c', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-06 11:00:00+00', 1, 'dec65844e6505766c4529c0b90d73826', '', '{"id": "9ab4b4e3-b464-242c-477e-38862cfbe19c", "cases": ["A customer at [email] asks about a invoice."], "epoch": 1, "kinds": ["invoice"], "steps": ["read the invoice request", "answer it (worked)"], "lesson": "Quote the net amount first.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": ["8dd0435bf91b6f70ca3d48942db5ed3f"], "last_seen": "2026-03-06T11:00:00Z", "agreements": 1, "first_seen": "2026-03-06T11:00:00Z", "merged_into": null, "steps_piece": "b00e98d72c4abdd81ccf7474f4703b88", "steps_stamp": ["2026-03-06T11:00:00Z", 12], "lesson_stamp": ["2026-03-06T11:00:00Z", 12], "steps_worked": true, "outcome_piece": "b00e98d72c4abdd81ccf7474f4703b88", "outcome_stamp": ["2026-03-06T11:00:00Z", 12], "contradictions": 0, "retired_by_blame": false}'),
	(4, '84c451ae-27ab-2d74-90bc-f145808e5885', 'default', 'decision', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-07 01:00:00+00', 2, 'e1fb1711d6d80c6085b71cc164cc8f56', '', '{"id": "84c451ae-27ab-2d74-90bc-f145808e5885", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Approves refunds under 100 with a receipt.", "review": "unconfirmed", "source": "decision", "blamers": [], "demoted": null, "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "reviewed": false, "revision": 2, "wordings": ["978e5829d0324290e7f36edac9953572", "e50d93edcb84bd2a316cc17f43a26f2a"], "last_seen": "2026-03-07T01:00:00Z", "agreements": 2, "first_seen": "2026-03-06T18:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T01:00:00Z", 1], "steps_worked": false, "outcome_piece": "cd50232bc36bd30cd89aebf0263cb75c", "outcome_stamp": ["2026-03-07T01:00:00Z", 1], "contradictions": 0, "retired_by_blame": false}'),
	(4, '453a06bb-29aa-e9dd-bcba-9c380f66e1f9', 'default', 'decision', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 08:00:00+00', 3, 'b16889d318ef51e593a84c63cd3aa164', '', '{"id": "453a06bb-29aa-e9dd-bcba-9c380f66e1f9", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Refuses refunds over 900. — Large refunds need an audit.", "review": "unconfirmed", "source": "decision", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["6db1258fcbd3a9c99049080cd6c89803"], "last_seen": "2026-03-07T08:00:00Z", "agreements": 1, "first_seen": "2026-03-07T08:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T08:00:00Z", 2], "steps_worked": false, "outcome_piece": "f0d5e426a8b47abc6aca1c9ba47bd835", "outcome_stamp": ["2026-03-07T08:00:00Z", 2], "contradictions": 0, "retired_by_blame": false}'),
	(4, '37136771-5258-8ab1-2c83-c9116862212a', 'default', 'decision', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 15:00:00+00', 4, '39ff68fe56fbf7ec254d6f68aeadffa8', '', '{"id": "37136771-5258-8ab1-2c83-c9116862212a", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Refuses refunds in cash. — Cash leaves no trace.", "review": "unconfirmed", "source": "decision", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["8a52ad00bb7c7bd73c72b44397308e44"], "last_seen": "2026-03-07T15:00:00Z", "agreements": 1, "first_seen": "2026-03-07T15:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T15:00:00Z", 3], "steps_worked": false, "outcome_piece": "56a8d7cc6d0f68e797e14c4cad4bb857", "outcome_stamp": ["2026-03-07T15:00:00Z", 3], "contradictions": 0, "retired_by_blame": false}'),
	(5, '11a63ac4-8e9c-981d-0fbf-41b7533d90e2', 'acme', 'decision', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 22:00:00+00', 1, '0b1176a7cc2b9b59db6840086ebddeee', '', '{"id": "11a63ac4-8e9c-981d-0fbf-41b7533d90e2", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Refuses refunds on sale items. — Sales are final.", "review": "unconfirmed", "source": "decision", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["ddeb9ff892b0468cef2f44d510161bf9"], "last_seen": "2026-03-07T22:00:00Z", "agreements": 1, "first_seen": "2026-03-07T22:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T22:00:00Z", 4], "steps_worked": false, "outcome_piece": "aaf9cdd1edc6905e02b9acaacedc13b7", "outcome_stamp": ["2026-03-07T22:00:00Z", 4], "contradictions": 0, "retired_by_blame": false}'),
	(2, 'b3497d9a-d3a4-c8d0-0520-9ffc99d6350c', 'acme', 'refusal', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 22:00:00+00', 2, '9d3832358b12f4dbc6826e691e737edc', '', '{"id": "b3497d9a-d3a4-c8d0-0520-9ffc99d6350c", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Sales are final.", "review": "unconfirmed", "source": "refusal", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["9a6379a929df2f5a97e90a64587c1063"], "last_seen": "2026-03-07T22:00:00Z", "agreements": 1, "first_seen": "2026-03-07T22:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T22:00:00Z", 4], "steps_worked": false, "outcome_piece": "9e0fe704a8b10c6e8ebb76e7dffea3ea", "outcome_stamp": ["2026-03-07T22:00:00Z", 4], "contradictions": 0, "retired_by_blame": false}'),
	(1, '0c64bc9c-6f84-79dd-9682-b5971894caf8', 'default', 'work', 'retired', 'worked', false, false, NULL, NULL, '2026-03-09 09:00:00+00', 33, '8ada969716f94c5308801fbddfc9d5e5', '', '{"id": "0c64bc9c-6f84-79dd-9682-b5971894caf8", "cases": ["A customer at [email] asks about a cancellation."], "epoch": 2, "kinds": ["cancellation"], "steps": ["read the cancellation request", "answer it (worked)"], "lesson": "Cancel without asking why.", "review": "retired", "source": "work", "blamers": ["87b777279342b8cbd610625ef91ab6d6"], "demoted": null, "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 2, "wordings": ["e06323ff4b55b6f0789657f014d4dbb9"], "last_seen": "2026-03-09T09:00:00Z", "agreements": 1, "first_seen": "2026-03-09T09:00:00Z", "merged_into": null, "steps_piece": "597fc8ffdc1a6f6156e7ef88015e23ac", "steps_stamp": ["2026-03-09T09:00:00Z", 16], "lesson_stamp": ["2026-03-09T09:00:00Z", 16], "steps_worked": true, "outcome_piece": "597fc8ffdc1a6f6156e7ef88015e23ac", "outcome_stamp": ["2026-03-09T09:00:00Z", 16], "contradictions": 0, "retired_by_blame": true}'),
	(6, 'db577992-c84e-7e12-5a95-893414f83efd', 'default', 'work', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-12 14:00:00+00', 3, '5a897fd11aa9a97752ae49a3a897ed61', '', '{"id": "db577992-c84e-7e12-5a95-893414f83efd", "cases": ["A customer at [email] asks about a summary."], "epoch": 1, "kinds": ["summary"], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Keep it to one page.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 6, "filings": 2, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 2}, "reviewed": false, "revision": 5, "wordings": ["d22b018edeafc55d9f9c5eb4c1d6fc86"], "last_seen": "2026-03-12T14:00:00Z", "agreements": 2, "first_seen": "2026-03-12T07:00:00Z", "merged_into": null, "steps_piece": "7d71eeaa5fee5eeab8c291bc88736535", "steps_stamp": ["2026-03-12T14:00:00Z", 27], "lesson_stamp": ["2026-03-12T14:00:00Z", 27], "steps_worked": false, "outcome_piece": "7d71eeaa5fee5eeab8c291bc88736535", "outcome_stamp": ["2026-03-12T14:00:00Z", 27], "contradictions": 0, "retired_by_blame": false}'),
	(7, 'a15d9e08-24d2-95c4-71f2-86732a00aa55', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-13 04:00:00+00', 2, 'fdc5886de70cba30ce317efaadfd0770', '', '{"id": "a15d9e08-24d2-95c4-71f2-86732a00aa55", "cases": ["A customer at [email] asks about a summary."], "epoch": 1, "kinds": ["summary"], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Start with the background.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "reviewed": false, "revision": 1, "wordings": ["ac227fcdcd5e80a84d7d4fe85bfdf7e2"], "last_seen": "2026-03-13T04:00:00Z", "agreements": 2, "first_seen": "2026-03-12T21:00:00Z", "merged_into": null, "steps_piece": "6d13e2d9fef7f68b51085e44c78fb9cc", "steps_stamp": ["2026-03-13T04:00:00Z", 29], "lesson_stamp": ["2026-03-13T04:00:00Z", 29], "steps_worked": true, "outcome_piece": "6d13e2d9fef7f68b51085e44c78fb9cc", "outcome_stamp": ["2026-03-13T04:00:00Z", 29], "contradictions": 0, "retired_by_blame": false}'),
	(1, '127a54dc-35b7-6e87-e422-f9532cbfb0e4', 'default', 'work', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-02 23:00:00+00', 33, '2480e0f75765288e450bbb95175fd8df', '', '{"id": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "cases": ["A customer at [email] asks about a exchange."], "epoch": 3, "kinds": ["exchange"], "steps": ["read the exchange request", "answer it (worked)"], "lesson": "Send the return label with the answer.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 3, "filings": 3, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"failed": 1, "worked": 1, "corrected": 1}, "reviewed": false, "revision": 3, "wordings": ["ff767360735b9627a736ba060421a301"], "last_seen": "2026-03-02T23:00:00Z", "agreements": 1, "first_seen": "2026-03-02T09:00:00Z", "merged_into": null, "steps_piece": "48e2d22136bc3a9ebd21de9f68c02458", "steps_stamp": ["2026-03-02T09:00:00Z", 0], "lesson_stamp": ["2026-03-02T23:00:00Z", 2], "steps_worked": true, "outcome_piece": "ced0ec31a28961262fb4438047266954", "outcome_stamp": ["2026-03-02T23:00:00Z", 2], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'f158cf2b-737b-80a3-1fe6-4eba73f71d69', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-05 07:00:00+00', 33, 'f6950b5cfc6252b82b1a98d49e864f0f', '', '{"id": "f158cf2b-737b-80a3-1fe6-4eba73f71d69", "cases": ["A customer at [email] asks about a warranty."], "epoch": 1, "kinds": ["warranty"], "steps": ["read the warranty request", "answer it (worked)"], "lesson": "Ask for the receipt.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 2, "wordings": ["33a3f1f541bbe0ffe844d63b110fb312"], "last_seen": "2026-03-05T07:00:00Z", "agreements": 1, "first_seen": "2026-03-05T00:00:00Z", "merged_into": null, "steps_piece": "eb42578d3f982c41f7d55660e97990ca", "steps_stamp": ["2026-03-05T07:00:00Z", 0], "lesson_stamp": ["2026-03-05T07:00:00Z", 0], "steps_worked": true, "outcome_piece": "eb42578d3f982c41f7d55660e97990ca", "outcome_stamp": ["2026-03-05T07:00:00Z", 0], "contradictions": 0, "retired_by_blame": false}'),
	(1, '20db2601-ae06-5545-ca7b-61dc04f91801', 'default', 'refusal', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 08:00:00+00', 33, '34e89a250cee0ded1216e625cac58b4e', '', '{"id": "20db2601-ae06-5545-ca7b-61dc04f91801", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Large refunds need an audit.", "review": "unconfirmed", "source": "refusal", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["ee0b514ff78f059fee0b2a461a4d93bf"], "last_seen": "2026-03-07T08:00:00Z", "agreements": 1, "first_seen": "2026-03-07T08:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T08:00:00Z", 2], "steps_worked": false, "outcome_piece": "871c754ba4e3c461c30d2aae79217b6a", "outcome_stamp": ["2026-03-07T08:00:00Z", 2], "contradictions": 0, "retired_by_blame": false}'),
	(1, '5d6c8ed7-d438-6443-a87c-76e1aa461d37', 'default', 'work', 'confirmed', 'worked', true, false, NULL, NULL, '2026-03-08 12:00:00+00', 33, '3ba02c0161679828d8f1ebf3ea39bbdc', '', '{"id": "5d6c8ed7-d438-6443-a87c-76e1aa461d37", "cases": ["A customer at [email] asks about a complaint."], "epoch": 2, "kinds": ["complaint"], "steps": ["read the complaint request", "answer it (worked)"], "lesson": "Apologise before explaining.", "review": "confirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": true, "revision": 2, "wordings": ["2e00f5b330dee82861684c14452ad476"], "last_seen": "2026-03-08T12:00:00Z", "agreements": 1, "first_seen": "2026-03-08T12:00:00Z", "merged_into": null, "steps_piece": "e9753bfb6e2a967fa9dd5470d056ed92", "steps_stamp": ["2026-03-08T12:00:00Z", 13], "lesson_stamp": ["2026-03-08T12:00:00Z", 13], "steps_worked": true, "outcome_piece": "e9753bfb6e2a967fa9dd5470d056ed92", "outcome_stamp": ["2026-03-08T12:00:00Z", 13], "contradictions": 0, "retired_by_blame": false}'),
	(1, '8f5fd5c5-ebae-ef53-878f-e0a0b2763444', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-08 19:00:00+00', 33, '3189de2db4cfc21e2d7694094f382e9b', '', '{"id": "8f5fd5c5-ebae-ef53-878f-e0a0b2763444", "cases": ["A customer at [email] asks about a complaint."], "epoch": 1, "kinds": ["complaint"], "steps": ["read the complaint request", "answer it (worked)"], "lesson": "Name a day for the fix.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": ["231340b06eef98db74fe18ae466d3ac3"], "last_seen": "2026-03-08T19:00:00Z", "agreements": 1, "first_seen": "2026-03-08T19:00:00Z", "merged_into": null, "steps_piece": "9d5a93210cdfa31b1e78d31669489777", "steps_stamp": ["2026-03-08T19:00:00Z", 14], "lesson_stamp": ["2026-03-08T19:00:00Z", 14], "steps_worked": true, "outcome_piece": "9d5a93210cdfa31b1e78d31669489777", "outcome_stamp": ["2026-03-08T19:00:00Z", 14], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'ff199212-32f8-d6c9-d0d8-90fe50a20ff4', 'default', 'work', 'unconfirmed', 'failed', true, false, 2, NULL, '2026-03-09 16:00:00+00', 33, 'be6d7aed908b0d406047f6dd18f45a4b', '', '{"id": "ff199212-32f8-d6c9-d0d8-90fe50a20ff4", "cases": ["A customer at [email] asks about a cancellation."], "epoch": 1, "kinds": ["cancellation"], "steps": ["read the cancellation request", "answer it (failed)"], "lesson": "Ask why before cancelling.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "failed", "archived": false, "disputed": false, "outcomes": {"failed": 1}, "reviewed": false, "revision": 1, "wordings": ["a641aaa169746da219d7760c46f8c1b5"], "last_seen": "2026-03-09T16:00:00Z", "agreements": 1, "first_seen": "2026-03-09T16:00:00Z", "merged_into": null, "steps_piece": "f6558caa4a43c57935477bbea76b4f1a", "steps_stamp": ["2026-03-09T16:00:00Z", 17], "lesson_stamp": ["2026-03-09T16:00:00Z", 17], "steps_worked": false, "outcome_piece": "f6558caa4a43c57935477bbea76b4f1a", "outcome_stamp": ["2026-03-09T16:00:00Z", 17], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'f4ce9100-46f4-3983-b3b8-1cd5b6cb458b', 'default', 'work', 'unconfirmed', 'partial', true, false, 2, NULL, '2026-03-03 13:00:00+00', 33, '21d20b48cb762bfdec5cf7ec93193ae5', '', '{"id": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "cases": ["A customer at [email] asks about a damage."], "epoch": 1, "kinds": ["damage"], "steps": ["read the damage request", "answer it (worked)"], "lesson": "Get a picture of the damage first, then refund.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 2, "outcome": "partial", "archived": false, "disputed": false, "outcomes": {"worked": 1, "partial": 1}, "reviewed": false, "revision": 2, "wordings": ["91a1000bd082af28097b68c338968eed", "e9f72ecd11f3a9fba7f8d239618873de"], "last_seen": "2026-03-03T13:00:00Z", "agreements": 2, "first_seen": "2026-03-03T06:00:00Z", "merged_into": null, "steps_piece": "1f3941c18f71f10c0d055fbca80580f9", "steps_stamp": ["2026-03-03T06:00:00Z", 3], "lesson_stamp": ["2026-03-03T13:00:00Z", 4], "steps_worked": true, "outcome_piece": "5e122e882d39609f84864b16cac82def", "outcome_stamp": ["2026-03-03T13:00:00Z", 4], "contradictions": 0, "retired_by_blame": false}'),
	(1, '8a197067-d1a1-0255-8a0b-ee4d1d3a934a', 'default', 'work', 'repeated', 'worked', true, false, 1, NULL, '2026-03-04 10:00:00+00', 33, '0c57a7597f177f90201eeb1386b87952', '', '{"id": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "cases": ["A customer at [email] asks about a refund."], "epoch": 2, "kinds": ["refund"], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Anything over 500 needs a manager.", "review": "repeated", "source": "work", "blamers": [], "demoted": null, "entries": 3, "filings": 3, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 3}, "reviewed": false, "revision": 3, "wordings": ["c333f3115c391c7a6f5bce0952413288"], "last_seen": "2026-03-04T10:00:00Z", "agreements": 3, "first_seen": "2026-03-03T20:00:00Z", "merged_into": null, "steps_piece": "1b0f3d38b0fe6528de38ea7a8915af8f", "steps_stamp": ["2026-03-04T10:00:00Z", 7], "lesson_stamp": ["2026-03-04T10:00:00Z", 7], "steps_worked": true, "outcome_piece": "1b0f3d38b0fe6528de38ea7a8915af8f", "outcome_stamp": ["2026-03-04T10:00:00Z", 7], "contradictions": 0, "retired_by_blame": false}'),
	(1, '2a6d5cb8-52ce-4a53-16c7-652dd9212dd1', 'default', 'work', 'unconfirmed', 'worked', true, false, NULL, NULL, '2026-03-04 17:00:00+00', 33, '296ce5fa0c866963d5606d811f7c2b82', '', '{"id": "2a6d5cb8-52ce-4a53-16c7-652dd9212dd1", "cases": ["A customer at [email] asks about a greeting."], "epoch": 0, "kinds": ["greeting"], "steps": ["read the greeting request", "answer it (worked)"], "lesson": null, "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": [], "last_seen": "2026-03-04T17:00:00Z", "agreements": 0, "first_seen": "2026-03-04T17:00:00Z", "merged_into": null, "steps_piece": "56ff0808692de8b61deb6a8b0624d1f5", "steps_stamp": ["2026-03-04T17:00:00Z", 8], "lesson_stamp": null, "steps_worked": true, "outcome_piece": "56ff0808692de8b61deb6a8b0624d1f5", "outcome_stamp": ["2026-03-04T17:00:00Z", 8], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'bb252b95-97a4-fa3e-3e07-13307e53568b', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-05 14:00:00+00', 33, '6ff05f1c7435bf080e1b119f00be7f53', '', '{"id": "bb252b95-97a4-fa3e-3e07-13307e53568b", "cases": ["cuebb"], "epoch": 1, "kinds": ["voucher"], "steps": ["look up the balance"], "lesson": "Gift cards never expire.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": ["360a1c26f4af2b7235e1996b399cc6c3"], "last_seen": "2026-03-05T14:00:00Z", "agreements": 1, "first_seen": "2026-03-05T14:00:00Z", "merged_into": null, "steps_piece": "6868f35b05fdaf8affac1334e1ae00db", "steps_stamp": ["2026-03-05T14:00:00Z", 0], "lesson_stamp": ["2026-03-05T14:00:00Z", 0], "steps_worked": true, "outcome_piece": "6868f35b05fdaf8affac1334e1ae00db", "outcome_stamp": ["2026-03-05T14:00:00Z", 0], "contradictions": 0, "retired_by_blame": false}'),
	(1, '4742f714-36e5-0f78-bc42-99cfa8273bf3', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-06 04:00:00+00', 33, '8f1498c95bd11f0f1e3c0e2c6b4b83b3', '', '{"id": "4742f714-36e5-0f78-bc42-99cfa8273bf3", "cases": ["A customer at [email] asks about a escalation."], "epoch": 1, "kinds": ["escalation"], "steps": ["read the escalation request", "answer it (worked)"], "lesson": "Mention the [redacted] scheme when escalating.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": false, "revision": 1, "wordings": ["54c9636c6c62c78204e93c867736b235"], "last_seen": "2026-03-06T04:00:00Z", "agreements": 1, "first_seen": "2026-03-06T04:00:00Z", "merged_into": null, "steps_piece": "dd7032c92e0af6c756a1c4555ce168bc", "steps_stamp": ["2026-03-06T04:00:00Z", 11], "lesson_stamp": ["2026-03-06T04:00:00Z", 11], "steps_worked": true, "outcome_piece": "dd7032c92e0af6c756a1c4555ce168bc", "outcome_stamp": ["2026-03-06T04:00:00Z", 11], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'a921b410-9784-9202-bba7-cf9b12591fda', 'default', 'refusal', 'unconfirmed', 'corrected', true, false, 2, NULL, '2026-03-07 15:00:00+00', 33, '99e01bbe52cedaf3693b7be0a275f08e', '', '{"id": "a921b410-9784-9202-bba7-cf9b12591fda", "cases": ["May I refund this?"], "epoch": 1, "kinds": ["refund"], "steps": [], "lesson": "Cash leaves no trace.", "review": "unconfirmed", "source": "refusal", "blamers": [], "demoted": null, "entries": 1, "filings": 1, "outcome": "corrected", "archived": false, "disputed": false, "outcomes": {"corrected": 1}, "reviewed": false, "revision": 1, "wordings": ["755b932ed707d609112f5ab387ce83ec"], "last_seen": "2026-03-07T15:00:00Z", "agreements": 1, "first_seen": "2026-03-07T15:00:00Z", "merged_into": null, "steps_piece": null, "steps_stamp": null, "lesson_stamp": ["2026-03-07T15:00:00Z", 3], "steps_worked": false, "outcome_piece": "bd8010e994560803bbd8642110b798b4", "outcome_stamp": ["2026-03-07T15:00:00Z", 3], "contradictions": 0, "retired_by_blame": false}'),
	(1, '4f1a11bb-b94a-a89d-39c0-27f777792382', 'default', 'work', 'retired', 'worked', false, false, NULL, NULL, '2026-03-09 02:00:00+00', 33, '061f9897b3dc5a12b77d00bfe8ba8bf2', '', '{"id": "4f1a11bb-b94a-a89d-39c0-27f777792382", "cases": ["A customer at [email] asks about a discount."], "epoch": 2, "kinds": ["discount"], "steps": ["read the discount request", "answer it (worked)"], "lesson": "Give a voucher to anyone who asks.", "review": "retired", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 1}, "reviewed": true, "revision": 2, "wordings": ["d47a07036bf4990cb5b383a7eaef251f"], "last_seen": "2026-03-09T02:00:00Z", "agreements": 1, "first_seen": "2026-03-09T02:00:00Z", "merged_into": null, "steps_piece": "1a8ac9f98ce8e4fd65f24be016c7648e", "steps_stamp": ["2026-03-09T02:00:00Z", 15], "lesson_stamp": ["2026-03-09T02:00:00Z", 15], "steps_worked": true, "outcome_piece": "1a8ac9f98ce8e4fd65f24be016c7648e", "outcome_stamp": ["2026-03-09T02:00:00Z", 15], "contradictions": 0, "retired_by_blame": false}'),
	(1, '032e5b73-9fb6-3f4a-2533-fac1967879a6', 'default', 'work', 'unconfirmed', 'failed', true, false, 2, NULL, '2026-03-10 20:00:00+00', 33, 'b3713fa6a7bae59c6f533840545a4475', '', '{"id": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "cases": ["A customer at [email] asks about a upgrade."], "epoch": 3, "kinds": ["upgrade"], "steps": ["read the upgrade request", "answer it (worked)"], "lesson": "Always offer the yearly plan.", "review": "unconfirmed", "source": "work", "blamers": ["3a0fb2553c5d2318929f51b377e0fc43"], "demoted": ["1546a1e128011144c1dde645ec94f329", "2026-12-26T21:18:15.966795Z"], "entries": 5, "filings": 4, "outcome": "failed", "archived": false, "disputed": false, "outcomes": {"failed": 1, "worked": 3}, "reviewed": false, "revision": 4, "wordings": ["1546a1e128011144c1dde645ec94f329"], "last_seen": "2026-03-10T20:00:00Z", "agreements": 0, "first_seen": "2026-03-09T23:00:00Z", "merged_into": null, "steps_piece": "faa12556018705b732727cf202a4f8bd", "steps_stamp": ["2026-03-10T13:00:00Z", 20], "lesson_stamp": ["2026-03-10T13:00:00Z", 20], "steps_worked": true, "outcome_piece": "544517df5d8a275318962f18cd5ea54d", "outcome_stamp": ["2026-03-10T20:00:00Z", 21], "contradictions": 0, "retired_by_blame": false}'),
	(1, 'cafcef0e-48c1-db1e-db1d-591bd57a1f5a', 'default', 'work', 'confirmed', 'failed', true, false, 0, NULL, '2026-03-11 10:00:00+00', 33, '81bbc1226e5051eb930a2651b61aa4fe', '', '{"id": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "cases": ["A customer at [email] asks about a parcel."], "epoch": 2, "kinds": ["parcel"], "steps": ["read the parcel request", "answer it (worked)"], "lesson": "Send a new parcel at once.", "review": "confirmed", "source": "work", "blamers": ["da87180384d40a1eabcda3a065e17c07"], "demoted": null, "entries": 4, "filings": 2, "outcome": "failed", "archived": false, "disputed": true, "outcomes": {"failed": 1, "worked": 1}, "reviewed": true, "revision": 3, "wordings": ["7f171541904d9cded98491d51d5b12de"], "last_seen": "2026-03-11T10:00:00Z", "agreements": 1, "first_seen": "2026-03-11T03:00:00Z", "merged_into": null, "steps_piece": "0ff37446ad571d62d1a44cef1d4bd30f", "steps_stamp": ["2026-03-11T03:00:00Z", 22], "lesson_stamp": ["2026-03-11T03:00:00Z", 22], "steps_worked": true, "outcome_piece": "2465783711c3ec60c8c0edf09320414f", "outcome_stamp": ["2026-03-11T10:00:00Z", 23], "contradictions": 1, "retired_by_blame": false}'),
	(1, '9ce5c986-bee1-1bc2-d889-b7677fde425a', 'default', 'work', 'unconfirmed', 'worked', true, false, 2, NULL, '2026-03-12 00:00:00+00', 33, '7e9a65d19b9133e671e3d7c54961c5d5', '', '{"id": "9ce5c986-bee1-1bc2-d889-b7677fde425a", "cases": ["A customer at [email] asks about a shipping.", "A customer at [email] asks about a delivery."], "epoch": 1, "kinds": ["shipping", "delivery"], "steps": ["read the delivery request", "answer it (worked)"], "lesson": "Check the postcode before booking a courier.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 2, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {"worked": 2}, "reviewed": false, "revision": 2, "wordings": ["88fcb3ad03807f2823a7e434570e13d2", "106f678cecd59e4f7f417b036ab8b4b4"], "last_seen": "2026-03-12T00:00:00Z", "agreements": 2, "first_seen": "2026-03-11T17:00:00Z", "merged_into": null, "steps_piece": "9795a978806ef978a21a1344ba17601a", "steps_stamp": ["2026-03-12T00:00:00Z", 25], "lesson_stamp": ["2026-03-11T17:00:00Z", 24], "steps_worked": true, "outcome_piece": "9795a978806ef978a21a1344ba17601a", "outcome_stamp": ["2026-03-12T00:00:00Z", 25], "contradictions": 0, "retired_by_blame": false}'),
	(1, '21b7f2a1-7049-06bb-96f3-3ccd854d2e3c', 'default', 'work', 'unconfirmed', 'worked', false, false, NULL, '9ce5c986-bee1-1bc2-d889-b7677fde425a', '2026-03-12 00:00:00+00', 33, '297852c0c2aba32e5f3301b743d103d5', '', '{"id": "21b7f2a1-7049-06bb-96f3-3ccd854d2e3c", "cases": ["A customer at [email] asks about a delivery."], "epoch": 1, "kinds": ["delivery"], "steps": ["read the delivery request", "answer it (worked)"], "lesson": "Look up the postal code before a courier is booked.", "review": "unconfirmed", "source": "work", "blamers": [], "demoted": null, "entries": 2, "filings": 1, "outcome": "worked", "archived": false, "disputed": false, "outcomes": {}, "reviewed": false, "revision": 2, "wordings": ["106f678cecd59e4f7f417b036ab8b4b4"], "last_seen": "2026-03-12T00:00:00Z", "agreements": 1, "first_seen": "2026-03-12T00:00:00Z", "merged_into": "9ce5c986-bee1-1bc2-d889-b7677fde425a", "steps_piece": "9795a978806ef978a21a1344ba17601a", "steps_stamp": ["2026-03-12T00:00:00Z", 25], "lesson_stamp": ["2026-03-12T00:00:00Z", 25], "steps_worked": true, "outcome_piece": "9795a978806ef978a21a1344ba17601a", "outcome_stamp": ["2026-03-12T00:00:00Z", 25], "contradictions": 0, "retired_by_blame": false}');
INSERT INTO public.events VALUES
	('ea2f7c45-50cb-5d5a-b42a-eeb144f2bf29', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 0, '2026-03-02 09:00:00+00', '2026-12-26 21:18:13.805871+00', NULL, 'succeeded', NULL),
	('c88fe56f-4dc0-a041-6abc-44fcd6ba6c5f', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 1, '2026-03-02 16:00:00+00', '2026-12-26 21:18:13.842917+00', NULL, 'failed', NULL),
	('f72de5ca-c637-c094-aa21-be7009fc0ac8', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 2, '2026-03-02 23:00:00+00', '2026-12-26 21:18:13.911467+00', NULL, 'succeeded', NULL),
	('8d04cfe6-6c57-adc0-995e-a44ab4f58374', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 3, '2026-03-03 06:00:00+00', '2026-12-26 21:18:13.983896+00', NULL, 'succeeded', NULL),
	('f1f10426-f52b-d2bf-6d6e-5ee98ae6a9b2', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 4, '2026-03-03 13:00:00+00', '2026-12-26 21:18:14.050917+00', NULL, 'succeeded', NULL),
	('7023acde-22f6-23f4-01c7-88ca68109562', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 5, '2026-03-03 20:00:00+00', '2026-12-26 21:18:14.120198+00', NULL, 'succeeded', NULL),
	('a6f7fe0f-d273-5711-9d77-fc8c53c54e61', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 6, '2026-03-04 03:00:00+00', '2026-12-26 21:18:14.189355+00', NULL, 'succeeded', NULL),
	('c7cc1406-d54b-5dab-e92e-4aed0d802319', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 7, '2026-03-04 10:00:00+00', '2026-12-26 21:18:14.253479+00', NULL, 'succeeded', NULL),
	('3d13520f-0ebd-2454-5a85-ff3787807403', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 8, '2026-03-04 17:00:00+00', '2026-12-26 21:18:14.323941+00', NULL, 'succeeded', NULL),
	('7cf1c05d-1105-7a47-6db1-0588c5804f4b', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 9, '2026-03-05 00:00:00+00', '2026-12-26 21:18:14.392791+00', 'ce7b89d1-e23d-f01c-93f8-88c97395c253', 'succeeded', NULL),
	('328d9946-f414-a90f-a1ef-25725a348638', 'ticket-closed', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.ticket-closed', 1, 0, '2026-03-05 07:00:00+00', '2026-12-26 21:18:14.474089+00', 'ce7b89d1-e23d-f01c-93f8-88c97395c253', 'succeeded', NULL),
	('c1d9ee12-e008-781f-4518-82096c4a4774', 'remember', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.remember', 1, 0, '2026-03-05 14:00:00+00', '2026-12-26 21:18:14.55305+00', NULL, NULL, NULL),
	('4a30cac8-cafb-2adb-6885-5dc7d7e47ffc', 'run-result', 'acme', 2, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 10, '2026-03-05 21:00:00+00', '2026-12-26 21:18:14.636852+00', NULL, 'succeeded', NULL),
	('73248182-7da4-d9ff-6d05-e0f0f2f283f7', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 11, '2026-03-06 04:00:00+00', '2026-12-26 21:18:14.70383+00', NULL, 'succeeded', NULL),
	('b8eb4056-cdf4-18f2-fbc0-5f1db0bfce50', 'run-result', 'default', 3, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 12, '2026-03-06 11:00:00+00', '2026-12-26 21:18:14.807943+00', NULL, 'succeeded', NULL),
	('50004ef3-8d9f-f6b2-3961-8c3ed198c277', 'human-reply', 'default', 4, 'filed', NULL, NULL, 't98987378c5-mesh.human-reply', 1, 0, '2026-03-06 18:00:00+00', '2026-12-26 21:18:14.882543+00', NULL, NULL, NULL),
	('897a022c-27f5-285e-f454-2fe7d140b6f7', 'human-reply', 'default', 4, 'filed', NULL, NULL, 't98987378c5-mesh.human-reply', 1, 1, '2026-03-07 01:00:00+00', '2026-12-26 21:18:14.900356+00', NULL, NULL, NULL),
	('64c8331d-73fa-5ac2-4c4f-4b3979621196', 'human-reply', 'default', 4, 'filed', NULL, NULL, 't98987378c5-mesh.human-reply', 1, 2, '2026-03-07 08:00:00+00', '2026-12-26 21:18:14.965789+00', NULL, NULL, NULL),
	('47a153a1-089d-eeb6-eba9-16948674f9ac', 'human-reply', 'default', 4, 'filed', NULL, NULL, 't98987378c5-mesh.human-reply', 1, 3, '2026-03-07 15:00:00+00', '2026-12-26 21:18:15.03081+00', NULL, NULL, NULL),
	('b28d4ac5-7150-3742-fefd-11755466772a', 'human-reply', 'acme', 5, 'filed', NULL, NULL, 't98987378c5-mesh.human-reply', 1, 4, '2026-03-07 22:00:00+00', '2026-12-26 21:18:15.096057+00', NULL, NULL, NULL),
	('67cc79a3-baa2-04ff-a589-f725eb1cee5c', 'human-reply', 'default', 4, 'skipped', 'information', NULL, 't98987378c5-mesh.human-reply', 1, 5, '2026-03-08 05:00:00+00', '2026-12-26 21:18:15.158742+00', NULL, NULL, NULL),
	('06320bbf-1488-5833-f748-27bcfef30086', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 13, '2026-03-08 12:00:00+00', '2026-12-26 21:18:15.219696+00', NULL, 'succeeded', NULL),
	('b43e1e14-7c0f-23c8-f4b8-2460eecb96a1', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 14, '2026-03-08 19:00:00+00', '2026-12-26 21:18:15.333641+00', NULL, 'succeeded', NULL),
	('3fee58fb-fdef-413e-3e6f-d1c9ef019cf2', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 15, '2026-03-09 02:00:00+00', '2026-12-26 21:18:15.407699+00', NULL, 'succeeded', NULL),
	('fa7b3f5e-6c2c-47d8-df53-e4e3d5cd8dea', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 16, '2026-03-09 09:00:00+00', '2026-12-26 21:18:15.503036+00', NULL, 'succeeded', NULL),
	('87b77727-9342-b8cb-d610-625ef91ab6d6', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 17, '2026-03-09 16:00:00+00', '2026-12-26 21:18:15.619613+00', NULL, 'failed', NULL),
	('33ad8052-dd71-20e9-60b5-969fbe5ab95c', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 18, '2026-03-09 23:00:00+00', '2026-12-26 21:18:15.720336+00', NULL, 'succeeded', NULL),
	('e8a888f6-8b40-2d9e-3ac2-04c7ac4c2588', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 19, '2026-03-10 06:00:00+00', '2026-12-26 21:18:15.795694+00', NULL, 'succeeded', NULL),
	('bd1041e8-828b-d517-68ec-76dd67dc2778', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 20, '2026-03-10 13:00:00+00', '2026-12-26 21:18:15.878146+00', NULL, 'succeeded', NULL),
	('3a0fb255-3c5d-2318-929f-51b377e0fc43', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 21, '2026-03-10 20:00:00+00', '2026-12-26 21:18:15.96717+00', NULL, 'failed', NULL),
	('eee93b21-0a9f-14fb-1c73-40628d5a6c48', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 22, '2026-03-11 03:00:00+00', '2026-12-26 21:18:16.06118+00', NULL, 'succeeded', NULL),
	('da871803-84d4-0a1e-abcd-a3a065e17c07', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 23, '2026-03-11 10:00:00+00', '2026-12-26 21:18:16.17115+00', NULL, 'failed', NULL),
	('a6c290f1-9182-9e11-32ed-8cacc7d34a90', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 24, '2026-03-11 17:00:00+00', '2026-12-26 21:18:16.246175+00', NULL, 'succeeded', NULL),
	('0f17717e-e073-c89a-fce8-5b7b8a3cae7c', 'run-result', 'default', 1, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 25, '2026-03-12 00:00:00+00', '2026-12-26 21:18:16.328369+00', NULL, 'succeeded', NULL),
	('5d1d03b8-c734-e9d8-74a2-6279fe2d74b2', 'run-result', 'default', 6, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 26, '2026-03-12 07:00:00+00', '2026-12-26 21:18:23.622388+00', NULL, 'succeeded', NULL),
	('edd33b06-30ca-48fe-f1f0-d4191639a3af', 'run-result', 'default', 6, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 27, '2026-03-12 14:00:00+00', '2026-12-26 21:18:23.622388+00', NULL, 'succeeded', NULL),
	('dfface81-06a7-6876-a509-3f2c5c41b1fe', 'run-result', 'default', 7, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 28, '2026-03-12 21:00:00+00', '2026-12-26 21:18:23.9384+00', NULL, 'succeeded', NULL),
	('133bdba0-ffc5-0125-53fa-2653d5a46a39', 'run-result', 'default', 7, 'filed', NULL, NULL, 't98987378c5-mesh.run-result', 1, 29, '2026-03-13 04:00:00+00', '2026-12-26 21:18:24.031711+00', NULL, 'succeeded', NULL),
	('26692d0f-84de-42b8-2544-5219ef204ab3', 'run-result', 'default', 1, 'skipped', 'playground', NULL, 't98987378c5-mesh.run-result', 1, 30, '2026-03-13 11:00:00+00', '2026-12-26 21:18:30.99731+00', NULL, NULL, NULL),
	('446a9555-7b9d-daf5-a50d-3101a747ce9d', 'run-result', 'default', 8, 'skipped', 'opted_out', NULL, 't98987378c5-mesh.run-result', 1, 31, '2026-03-13 18:00:00+00', '2026-12-26 21:18:31.076759+00', NULL, 'succeeded', NULL),
	('10a4ee86-66e9-4653-0c8c-d855483d25fa', 'run-result', 'default', 1, 'failed', 'invalid_verdict', 'no valid verdict after one repair: the answer holds no JSON object', 't98987378c5-mesh.run-result', 1, 32, '2026-03-14 01:00:00+00', '2026-12-26 21:18:31.171476+00', NULL, 'succeeded', NULL),
	('4367b097-d66a-3816-9f8c-3d43790cac0a', 'run-result', NULL, NULL, 'failed', 'unreadable', 'invalid JSON: expected ident at line 1 column 2', 't98987378c5-mesh.run-result', 1, 33, '2026-12-26 21:18:31.236+00', '2026-12-26 21:18:31.247193+00', NULL, NULL, NULL),
	('515191c5-caa5-0aee-988c-94140a4ccfc3', 'run-result', 'acme', 9, 'deferred', 'paused', NULL, 't98987378c5-mesh.run-result', 0, 0, '2026-03-14 08:00:00+00', '2026-12-26 21:18:32.810706+00', NULL, 'succeeded', NULL),
	('bb797bfa-113f-e164-942a-c0de0ca1cfde', 'run-result', 'default', 10, 'deferred', 'model_unavailable', 'the provider failed (HTTP 503)', 't98987378c5-mesh.run-result', 0, 1, '2026-03-14 15:00:00+00', '2026-12-26 21:18:32.98719+00', NULL, 'succeeded', NULL);
INSERT INTO public.former_names VALUES
	('invoicing', 'billing');
INSERT INTO public.installation VALUES
	(true, '\xa60252f991d94e74b83857fa6ab422410482f01ccb784233ae8527e0b57d0aea');
INSERT INTO public.migrations VALUES
	('0001_initial.sql', '99cfbcdf150e4eb86355caf7206152968c54b6c1ea667bd3939f0b679e4a5381', '2026-12-26 21:18:08.783892+00');
INSERT INTO public.pauses VALUES
	('acme', 'packer');
INSERT INTO public.pieces VALUES
	(2, '18dc3171-f478-19a4-ec73-42aae5778267', '{"kind": "refund", "stamp": ["2026-03-05T21:00:00Z", 10], "agreed": "0d190fb67d460198b068e5013764167a", "closed": false, "source": "work", "episode": "d41821f8-252f-b065-715d-5d59deb1760c", "outcome": "worked"}'),
	(3, 'b00e98d7-2c4a-bdd8-1ccf-7474f4703b88', '{"kind": "invoice", "stamp": ["2026-03-06T11:00:00Z", 12], "agreed": "8dd0435bf91b6f70ca3d48942db5ed3f", "closed": false, "source": "work", "episode": "9ab4b4e3-b464-242c-477e-38862cfbe19c", "outcome": "worked"}'),
	(4, '665e7f9e-2a63-e306-e569-8e57ed7dbf3c', '{"kind": "refund", "stamp": ["2026-03-06T18:00:00Z", 0], "agreed": "978e5829d0324290e7f36edac9953572", "closed": false, "source": "decision", "episode": "84c451ae-27ab-2d74-90bc-f145808e5885", "outcome": "worked"}'),
	(4, 'cd50232b-c36b-d30c-d89a-ebf0263cb75c', '{"kind": "refund", "stamp": ["2026-03-07T01:00:00Z", 1], "agreed": "978e5829d0324290e7f36edac9953572", "closed": false, "source": "decision", "episode": "84c451ae-27ab-2d74-90bc-f145808e5885", "outcome": "worked"}'),
	(4, 'f0d5e426-a8b4-7abc-6aca-1c9ba47bd835', '{"kind": "refund", "stamp": ["2026-03-07T08:00:00Z", 2], "agreed": "6db1258fcbd3a9c99049080cd6c89803", "closed": false, "source": "decision", "episode": "453a06bb-29aa-e9dd-bcba-9c380f66e1f9", "outcome": "corrected"}'),
	(4, '56a8d7cc-6d0f-68e7-97e1-4c4cad4bb857', '{"kind": "refund", "stamp": ["2026-03-07T15:00:00Z", 3], "agreed": "8a52ad00bb7c7bd73c72b44397308e44", "closed": false, "source": "decision", "episode": "37136771-5258-8ab1-2c83-c9116862212a", "outcome": "corrected"}'),
	(5, 'aaf9cdd1-edc6-905e-02b9-acaacedc13b7', '{"kind": "refund", "stamp": ["2026-03-07T22:00:00Z", 4], "agreed": "ddeb9ff892b0468cef2f44d510161bf9", "closed": false, "source": "decision", "episode": "11a63ac4-8e9c-981d-0fbf-41b7533d90e2", "outcome": "corrected"}'),
	(2, '9e0fe704-a8b1-0c6e-8ebb-76e7dffea3ea', '{"kind": "refund", "stamp": ["2026-03-07T22:00:00Z", 4], "agreed": "9a6379a929df2f5a97e90a64587c1063", "closed": false, "source": "refusal", "episode": "b3497d9a-d3a4-c8d0-0520-9ffc99d6350c", "outcome": "corrected"}'),
	(6, '7d71eeaa-5fee-5eea-b8c2-91bc88736535', '{"kind": "summary", "stamp": ["2026-03-12T14:00:00Z", 27], "agreed": "d22b018edeafc55d9f9c5eb4c1d6fc86", "closed": false, "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "outcome": "corrected"}'),
	(6, '5f1ebedd-e3dc-b040-a834-f20e6eea015c', '{"kind": "summary", "stamp": ["2026-03-12T07:00:00Z", 26], "agreed": "d22b018edeafc55d9f9c5eb4c1d6fc86", "closed": false, "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "outcome": "corrected"}'),
	(7, '5a878189-08ed-0521-50cf-9704c79e6321', '{"kind": "summary", "stamp": ["2026-03-12T21:00:00Z", 28], "agreed": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "closed": false, "source": "work", "episode": "a15d9e08-24d2-95c4-71f2-86732a00aa55", "outcome": "worked"}'),
	(7, '6d13e2d9-fef7-f68b-5108-5e44c78fb9cc', '{"kind": "summary", "stamp": ["2026-03-13T04:00:00Z", 29], "agreed": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "closed": false, "source": "work", "episode": "a15d9e08-24d2-95c4-71f2-86732a00aa55", "outcome": "worked"}'),
	(1, 'bbde0cfb-d3bf-f18f-c068-c3eabe417816', '{"kind": "refund", "stamp": ["2026-03-03T20:00:00Z", 5], "agreed": "c333f3115c391c7a6f5bce0952413288", "closed": false, "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "outcome": "worked"}'),
	(1, 'dd7032c9-2e0a-f6c7-56a1-c4555ce168bc', '{"kind": "escalation", "stamp": ["2026-03-06T04:00:00Z", 11], "agreed": "54c9636c6c62c78204e93c867736b235", "closed": false, "source": "work", "episode": "4742f714-36e5-0f78-bc42-99cfa8273bf3", "outcome": "worked"}'),
	(1, '1a8ac9f9-8ce8-e4fd-65f2-4be016c7648e', '{"kind": "discount", "stamp": ["2026-03-09T02:00:00Z", 15], "agreed": "d47a07036bf4990cb5b383a7eaef251f", "closed": false, "source": "work", "episode": "4f1a11bb-b94a-a89d-39c0-27f777792382", "outcome": "worked"}'),
	(1, 'ced0ec31-a289-6126-2fb4-438047266954', '{"kind": "exchange", "stamp": ["2026-03-02T23:00:00Z", 2], "agreed": "ff767360735b9627a736ba060421a301", "closed": false, "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "outcome": "corrected"}'),
	(1, '544517df-5d8a-2753-1896-2f18cd5ea54d', '{"kind": "upgrade", "stamp": ["2026-03-10T20:00:00Z", 21], "agreed": null, "closed": false, "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "outcome": "failed"}'),
	(1, '79f459d2-b1a1-1425-175d-fe3dfea2d104', '{"kind": "refund", "stamp": ["2026-03-04T03:00:00Z", 6], "agreed": "c333f3115c391c7a6f5bce0952413288", "closed": false, "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "outcome": "worked"}'),
	(1, '56ff0808-692d-e8b6-1deb-6a8b0624d1f5', '{"kind": "greeting", "stamp": ["2026-03-04T17:00:00Z", 8], "agreed": null, "closed": false, "source": "work", "episode": "2a6d5cb8-52ce-4a53-16c7-652dd9212dd1", "outcome": "worked"}'),
	(1, '1e044d6f-f275-10fd-8dcc-6f5a4e8ea34b', '{"kind": "shipping", "stamp": ["2026-03-11T17:00:00Z", 24], "agreed": "88fcb3ad03807f2823a7e434570e13d2", "closed": false, "source": "work", "episode": "9ce5c986-bee1-1bc2-d889-b7677fde425a", "outcome": "worked"}'),
	(1, '701cb4bb-414f-fba2-9d94-8176fbb7113f', '{"kind": "upgrade", "stamp": ["2026-03-09T23:00:00Z", 18], "agreed": "1546a1e128011144c1dde645ec94f329", "closed": false, "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "outcome": "worked"}'),
	(1, '0ff37446-ad57-1d62-d1a4-4cef1d4bd30f', '{"kind": "parcel", "stamp": ["2026-03-11T03:00:00Z", 22], "agreed": "7f171541904d9cded98491d51d5b12de", "closed": false, "source": "work", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "outcome": "worked"}'),
	(1, '24657837-11c3-ec60-c8c0-edf09320414f', '{"kind": "parcel", "stamp": ["2026-03-11T10:00:00Z", 23], "agreed": null, "closed": false, "source": "work", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "outcome": "failed"}'),
	(1, '871c754b-a4e3-c461-c30d-2aae79217b6a', '{"kind": "refund", "stamp": ["2026-03-07T08:00:00Z", 2], "agreed": "ee0b514ff78f059fee0b2a461a4d93bf", "closed": false, "source": "refusal", "episode": "20db2601-ae06-5545-ca7b-61dc04f91801", "outcome": "corrected"}'),
	(1, '597fc8ff-dc1a-6f61-56e7-ef88015e23ac', '{"kind": "cancellation", "stamp": ["2026-03-09T09:00:00Z", 16], "agreed": "e06323ff4b55b6f0789657f014d4dbb9", "closed": false, "source": "work", "episode": "0c64bc9c-6f84-79dd-9682-b5971894caf8", "outcome": "worked"}'),
	(1, 'e9753bfb-6e2a-967f-a9dd-5470d056ed92', '{"kind": "complaint", "stamp": ["2026-03-08T12:00:00Z", 13], "agreed": "2e00f5b330dee82861684c14452ad476", "closed": false, "source": "work", "episode": "5d6c8ed7-d438-6443-a87c-76e1aa461d37", "outcome": "worked"}'),
	(1, 'f6558caa-4a43-c579-3547-7bbea76b4f1a', '{"kind": "cancellation", "stamp": ["2026-03-09T16:00:00Z", 17], "agreed": "a641aaa169746da219d7760c46f8c1b5", "closed": false, "source": "work", "episode": "ff199212-32f8-d6c9-d0d8-90fe50a20ff4", "outcome": "failed"}'),
	(1, 'eb42578d-3f98-2c41-f7d5-5660e97990ca', '{"kind": "warranty", "stamp": ["2026-03-05T07:00:00Z", 0], "agreed": "33a3f1f541bbe0ffe844d63b110fb312", "closed": true, "source": "work", "episode": "f158cf2b-737b-80a3-1fe6-4eba73f71d69", "outcome": "worked"}'),
	(1, 'faa12556-0187-05b7-3272-7cf202a4f8bd', '{"kind": "upgrade", "stamp": ["2026-03-10T13:00:00Z", 20], "agreed": "1546a1e128011144c1dde645ec94f329", "closed": false, "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "outcome": "worked"}'),
	(1, '48e2d221-36bc-3a9e-bd21-de9f68c02458', '{"kind": "exchange", "stamp": ["2026-03-02T09:00:00Z", 0], "agreed": "6a9c839068b3e580bcae6f33419c3e61", "closed": false, "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "outcome": "worked"}'),
	(1, 'bd8010e9-9456-0803-bbd8-642110b798b4', '{"kind": "refund", "stamp": ["2026-03-07T15:00:00Z", 3], "agreed": "755b932ed707d609112f5ab387ce83ec", "closed": false, "source": "refusal", "episode": "a921b410-9784-9202-bba7-cf9b12591fda", "outcome": "corrected"}'),
	(1, '9d5a9321-0cdf-a31b-1e78-d31669489777', '{"kind": "complaint", "stamp": ["2026-03-08T19:00:00Z", 14], "agreed": "231340b06eef98db74fe18ae466d3ac3", "closed": false, "source": "work", "episode": "8f5fd5c5-ebae-ef53-878f-e0a0b2763444", "outcome": "worked"}'),
	(1, 'c61fe181-ddd0-2985-1c89-491c9c156690', '{"kind": "exchange", "stamp": ["2026-03-02T16:00:00Z", 1], "agreed": "c6baada1b0dc9c6fbb90215d2e64071c", "closed": false, "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "outcome": "failed"}'),
	(1, '5e122e88-2d39-609f-8486-4b16cac82def', '{"kind": "damage", "stamp": ["2026-03-03T13:00:00Z", 4], "agreed": "91a1000bd082af28097b68c338968eed", "closed": false, "source": "work", "episode": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "outcome": "partial"}'),
	(1, '6868f35b-05fd-af8a-ffac-1334e1ae00db', '{"kind": "voucher", "stamp": ["2026-03-05T14:00:00Z", 0], "agreed": "360a1c26f4af2b7235e1996b399cc6c3", "closed": false, "source": "work", "episode": "bb252b95-97a4-fa3e-3e07-13307e53568b", "outcome": "worked"}'),
	(1, '9795a978-806e-f978-a21a-1344ba17601a', '{"kind": "delivery", "stamp": ["2026-03-12T00:00:00Z", 25], "agreed": "106f678cecd59e4f7f417b036ab8b4b4", "closed": false, "source": "work", "episode": "21b7f2a1-7049-06bb-96f3-3ccd854d2e3c", "outcome": "worked"}'),
	(1, '1b0f3d38-b0fe-6528-de38-ea7a8915af8f', '{"kind": "refund", "stamp": ["2026-03-04T10:00:00Z", 7], "agreed": "c333f3115c391c7a6f5bce0952413288", "closed": false, "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "outcome": "worked"}'),
	(1, '1f3941c1-8f71-f10c-0d05-5fbca80580f9', '{"kind": "damage", "stamp": ["2026-03-03T06:00:00Z", 3], "agreed": "91a1000bd082af28097b68c338968eed", "closed": false, "source": "work", "episode": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "outcome": "worked"}'),
	(1, '02ebf545-f5ff-76f3-656f-3627d6a95f0c', '{"kind": "upgrade", "stamp": ["2026-03-10T06:00:00Z", 19], "agreed": "1546a1e128011144c1dde645ec94f329", "closed": false, "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "outcome": "worked"}');
INSERT INTO public.plan_items VALUES
	('ab3c95ec729e', 'dfface81-06a7-6876-a509-3f2c5c41b1fe', 'default', 'editor', 'work', '{"fate": {"key": "dfface8106a76876a5093f2c5c41b1fe", "time": "2026-03-12T21:00:00Z", "type": "run-result", "cause": null, "state": "filed", "topic": "t98987378c5-mesh.run-result", "offset": 28, "reason": null, "status": "succeeded", "tenant": "default", "ticket": null, "held_out": null, "partition": 1}, "kept": null, "agent": "editor", "blame": null, "filing": {"at": "2026-12-26T21:18:27.810090Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "dfface8106a76876a5093f2c5c41b1fe", "model": "manager", "piece": "5a87818908ed052150cf9704c79e6321", "stamp": ["2026-03-12T21:00:00Z", 28], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Start with the conclusion.", "source": "work", "episode": "", "meaning": "6bc0daaaccabdbab9e082c5b5ef2902a", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}, "source": "work", "teaches": true, "judged_before": true}'),
	('ab3c95ec729e', '133bdba0-ffc5-0125-53fa-2653d5a46a39', 'default', 'editor', 'work', '{"fate": {"key": "133bdba0ffc5012553fa2653d5a46a39", "time": "2026-03-13T04:00:00Z", "type": "run-result", "cause": null, "state": "filed", "topic": "t98987378c5-mesh.run-result", "offset": 29, "reason": null, "status": "succeeded", "tenant": "default", "ticket": null, "held_out": null, "partition": 1}, "kept": null, "agent": "editor", "blame": null, "filing": {"at": "2026-12-26T21:18:27.834224Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "133bdba0ffc5012553fa2653d5a46a39", "model": "manager", "piece": "6d13e2d9fef7f68b51085e44c78fb9cc", "stamp": ["2026-03-13T04:00:00Z", 29], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Start with the conclusion.", "source": "work", "episode": "", "meaning": "6bc0daaaccabdbab9e082c5b5ef2902a", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}, "source": "work", "teaches": true, "judged_before": true}');
INSERT INTO public.plans VALUES
	('15edfccb3a51', '2026-12-26 21:18:20.699048+00', 'applied', '{"agent": "scribe", "limit": null, "model": null, "since": null, "until": null, "tenant": null, "undo_blame": false}', '[["t98987378c5-mesh.ticket-closed", 0, 0], ["t98987378c5-mesh.ticket-closed", 1, 1], ["t98987378c5-mesh.run-result", 1, 28], ["t98987378c5-mesh.run-result", 0, 0], ["t98987378c5-mesh.remember", 1, 1], ["t98987378c5-mesh.remember", 0, 0], ["t98987378c5-mesh.human-reply", 0, 0], ["t98987378c5-mesh.human-reply", 1, 6]]'),
	('ab3c95ec729e', '2026-12-26 21:18:27.557001+00', 'ready', '{"agent": "editor", "limit": null, "model": null, "since": null, "until": null, "tenant": null, "undo_blame": false}', '[["t98987378c5-mesh.ticket-closed", 0, 0], ["t98987378c5-mesh.ticket-closed", 1, 1], ["t98987378c5-mesh.run-result", 1, 30], ["t98987378c5-mesh.run-result", 0, 0], ["t98987378c5-mesh.remember", 1, 1], ["t98987378c5-mesh.remember", 0, 0], ["t98987378c5-mesh.human-reply", 0, 0], ["t98987378c5-mesh.human-reply", 1, 6]]');
INSERT INTO public.record OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'default', '{"at": "2026-12-26T21:18:13.805553Z", "case": "A customer at [email] asks about a exchange.", "kind": "exchange", "type": "run-result", "what": "filed", "event": "ea2f7c4550cb5d5ab42aeeb144f2bf29", "model": "judge", "piece": "48e2d22136bc3a9ebd21de9f68c02458", "stamp": ["2026-03-02T09:00:00Z", 0], "steps": ["read the exchange request", "answer it (worked)"], "lesson": "Offer another size first.", "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "meaning": "6a9c839068b3e580bcae6f33419c3e61", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 2, 'default', '{"at": "2026-12-26T21:18:13.842691Z", "case": "A customer at [email] asks about a exchange.", "kind": "exchange", "type": "run-result", "what": "filed", "event": "c88fe56f4dc0a0416abc44fcd6ba6c5f", "model": "judge", "piece": "c61fe181ddd029851c89491c9c156690", "stamp": ["2026-03-02T16:00:00Z", 1], "steps": ["read the exchange request", "answer it (failed)"], "lesson": "Check the stock before promising anything.", "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "meaning": "c6baada1b0dc9c6fbb90215d2e64071c", "outcome": "failed", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 3, 'default', '{"at": "2026-12-26T21:18:13.911220Z", "case": "A customer at [email] asks about a exchange.", "kind": "exchange", "type": "run-result", "what": "filed", "event": "f72de5cac637c094aa21be7009fc0ac8", "model": "judge", "piece": "ced0ec31a28961262fb4438047266954", "stamp": ["2026-03-02T23:00:00Z", 2], "steps": ["read the exchange request", "answer it (corrected)"], "lesson": "Send the return label with the answer.", "source": "work", "episode": "127a54dc-35b7-6e87-e422-f9532cbfb0e4", "meaning": "ff767360735b9627a736ba060421a301", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 4, 'default', '{"at": "2026-12-26T21:18:13.983673Z", "case": "A customer at [email] asks about a damage.", "kind": "damage", "type": "run-result", "what": "filed", "event": "8d04cfe66c57adc0995ea44ab4f58374", "model": "judge", "piece": "1f3941c18f71f10c0d055fbca80580f9", "stamp": ["2026-03-03T06:00:00Z", 3], "steps": ["read the damage request", "answer it (worked)"], "lesson": "Ask for a photo of the damage before refunding.", "source": "work", "episode": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "meaning": "91a1000bd082af28097b68c338968eed", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 5, 'default', '{"at": "2026-12-26T21:18:14.050678Z", "case": "A customer at [email] asks about a damage.", "kind": "damage", "type": "run-result", "what": "filed", "event": "f1f10426f52bd2bf6d6e5ee98ae6a9b2", "model": "judge", "piece": "5e122e882d39609f84864b16cac82def", "stamp": ["2026-03-03T13:00:00Z", 4], "steps": ["read the damage request", "answer it (partial)"], "lesson": "Get a picture of the damage first, then refund.", "source": "work", "episode": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "meaning": "91a1000bd082af28097b68c338968eed", "outcome": "partial", "same_as": {"kind": "damage", "epoch": 1, "source": "work", "episode": "f4ce9100-46f4-3983-b3b8-1cd5b6cb458b", "meaning": "91a1000bd082af28097b68c338968eed"}, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 6, 'default', '{"at": "2026-12-26T21:18:14.119968Z", "case": "A customer at [email] asks about a refund.", "kind": "refund", "type": "run-result", "what": "filed", "event": "7023acde22f623f401c788ca68109562", "model": "judge", "piece": "bbde0cfbd3bff18fc068c3eabe417816", "stamp": ["2026-03-03T20:00:00Z", 5], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 7, 'default', '{"at": "2026-12-26T21:18:14.189052Z", "case": "A customer at [email] asks about a refund.", "kind": "refund", "type": "run-result", "what": "filed", "event": "a6f7fe0fd27357119d77fc8c53c54e61", "model": "judge", "piece": "79f459d2b1a11425175dfe3dfea2d104", "stamp": ["2026-03-04T03:00:00Z", 6], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 8, 'default', '{"at": "2026-12-26T21:18:14.253214Z", "case": "A customer at [email] asks about a refund.", "kind": "refund", "type": "run-result", "what": "filed", "event": "c7cc1406d54b5dabe92e4aed0d802319", "model": "judge", "piece": "1b0f3d38b0fe6528de38ea7a8915af8f", "stamp": ["2026-03-04T10:00:00Z", 7], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Anything over 500 needs a manager.", "source": "work", "episode": "8a197067-d1a1-0255-8a0b-ee4d1d3a934a", "meaning": "c333f3115c391c7a6f5bce0952413288", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 9, 'default', '{"at": "2026-12-26T21:18:14.323685Z", "case": "A customer at [email] asks about a greeting.", "kind": "greeting", "type": "run-result", "what": "filed", "event": "3d13520f0ebd24545a85ff3787807403", "model": "judge", "piece": "56ff0808692de8b61deb6a8b0624d1f5", "stamp": ["2026-03-04T17:00:00Z", 8], "steps": ["read the greeting request", "answer it (worked)"], "lesson": null, "source": "work", "episode": "2a6d5cb8-52ce-4a53-16c7-652dd9212dd1", "meaning": null, "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 10, 'default', '{"at": "2026-12-26T21:18:14.392575Z", "case": "A customer at [email] asks about a warranty.", "kind": "warranty", "type": "run-result", "what": "filed", "event": "7cf1c05d11057a476db10588c5804f4b", "model": "judge", "piece": "eb42578d3f982c41f7d55660e97990ca", "stamp": ["2026-03-05T00:00:00Z", 9], "steps": ["read the warranty request", "answer it (partial)"], "lesson": "Ask for the receipt.", "source": "work", "episode": "f158cf2b-737b-80a3-1fe6-4eba73f71d69", "meaning": "33a3f1f541bbe0ffe844d63b110fb312", "outcome": "partial", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 38, 'default', '{"at": "2026-12-26T21:18:16.118076Z", "by": "desk", "run": null, "into": null, "note": "Agreed with the depot.", "role": "person", "what": "confirmed", "event": null, "lesson": "Send a new parcel at once.", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "wordings": ["7f171541904d9cded98491d51d5b12de"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 11, 'default', '{"at": "2026-12-26T21:18:14.473814Z", "case": "A customer at [email] asks about a warranty.", "kind": "warranty", "type": "ticket-closed", "what": "filed", "event": "328d9946f414a90fa1ef25725a348638", "model": "judge", "piece": "eb42578d3f982c41f7d55660e97990ca", "stamp": ["2026-03-05T07:00:00Z", 0], "steps": ["read the warranty request", "answer it (worked)"], "lesson": "Ask for the receipt.", "source": "work", "episode": "f158cf2b-737b-80a3-1fe6-4eba73f71d69", "meaning": "33a3f1f541bbe0ffe844d63b110fb312", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 12, 'default', '{"at": "2026-12-26T21:18:14.552473Z", "case": "cuebb", "kind": "voucher", "type": "remember", "what": "filed", "event": "c1d9ee12e008781f451882096c4a4774", "model": null, "piece": "6868f35b05fdaf8affac1334e1ae00db", "stamp": ["2026-03-05T14:00:00Z", 0], "steps": ["look up the balance"], "lesson": "Gift cards never expire.", "source": "work", "episode": "bb252b95-97a4-fa3e-3e07-13307e53568b", "meaning": "360a1c26f4af2b7235e1996b399cc6c3", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(2, 13, 'acme', '{"at": "2026-12-26T21:18:14.636583Z", "case": "A customer at [email] asks about a refund.", "kind": "refund", "type": "run-result", "what": "filed", "event": "4a30cac8cafb2adb68855dc7d7e47ffc", "model": "judge", "piece": "18dc3171f47819a4ec7342aae5778267", "stamp": ["2026-03-05T21:00:00Z", 10], "steps": ["read the refund request", "answer it (worked)"], "lesson": "Refund to the card that paid.", "source": "work", "episode": "d41821f8-252f-b065-715d-5d59deb1760c", "meaning": "0d190fb67d460198b068e5013764167a", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(3, 15, 'default', '{"at": "2026-12-26T21:18:14.807683Z", "case": "A customer at [email] asks about a invoice.", "kind": "invoice", "type": "run-result", "what": "filed", "event": "b8eb4056cdf418f2fbc05f1db0bfce50", "model": "manager", "piece": "b00e98d72c4abdd81ccf7474f4703b88", "stamp": ["2026-03-06T11:00:00Z", 12], "steps": ["read the invoice request", "answer it (worked)"], "lesson": "Quote the net amount first.", "source": "work", "episode": "9ab4b4e3-b464-242c-477e-38862cfbe19c", "meaning": "8dd0435bf91b6f70ca3d48942db5ed3f", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(4, 16, 'default', '{"at": "2026-12-26T21:18:14.882240Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "50004ef38d9ff6b239618c3ed198c277", "model": "reader", "piece": "665e7f9e2a63e306e5698e57ed7dbf3c", "stamp": ["2026-03-06T18:00:00Z", 0], "steps": [], "lesson": "Approves refunds under 100.", "source": "decision", "episode": "84c451ae-27ab-2d74-90bc-f145808e5885", "meaning": "978e5829d0324290e7f36edac9953572", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(4, 17, 'default', '{"at": "2026-12-26T21:18:14.900150Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "897a022c27f5285ef4542fe7d140b6f7", "model": "reader", "piece": "cd50232bc36bd30cd89aebf0263cb75c", "stamp": ["2026-03-07T01:00:00Z", 1], "steps": [], "lesson": "Approves refunds under 100 with a receipt.", "source": "decision", "episode": "84c451ae-27ab-2d74-90bc-f145808e5885", "meaning": "978e5829d0324290e7f36edac9953572", "outcome": "worked", "same_as": {"kind": "refund", "epoch": 1, "source": "decision", "episode": "84c451ae-27ab-2d74-90bc-f145808e5885", "meaning": "978e5829d0324290e7f36edac9953572"}, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(4, 18, 'default', '{"at": "2026-12-26T21:18:14.965581Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "64c8331d73fa5ac24c4f4b3979621196", "model": "reader", "piece": "f0d5e426a8b47abc6aca1c9ba47bd835", "stamp": ["2026-03-07T08:00:00Z", 2], "steps": [], "lesson": "Refuses refunds over 900. — Large refunds need an audit.", "source": "decision", "episode": "453a06bb-29aa-e9dd-bcba-9c380f66e1f9", "meaning": "6db1258fcbd3a9c99049080cd6c89803", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 19, 'default', '{"at": "2026-12-26T21:18:14.965581Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "64c8331d73fa5ac24c4f4b3979621196", "model": "reader", "piece": "871c754ba4e3c461c30d2aae79217b6a", "stamp": ["2026-03-07T08:00:00Z", 2], "steps": [], "lesson": "Large refunds need an audit.", "source": "refusal", "episode": "20db2601-ae06-5545-ca7b-61dc04f91801", "meaning": "ee0b514ff78f059fee0b2a461a4d93bf", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(4, 20, 'default', '{"at": "2026-12-26T21:18:15.030584Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "47a153a1089deeb6eba916948674f9ac", "model": "reader", "piece": "56a8d7cc6d0f68e797e14c4cad4bb857", "stamp": ["2026-03-07T15:00:00Z", 3], "steps": [], "lesson": "Refuses refunds in cash. — Cash leaves no trace.", "source": "decision", "episode": "37136771-5258-8ab1-2c83-c9116862212a", "meaning": "8a52ad00bb7c7bd73c72b44397308e44", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 21, 'default', '{"at": "2026-12-26T21:18:15.030584Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "47a153a1089deeb6eba916948674f9ac", "model": "reader", "piece": "bd8010e994560803bbd8642110b798b4", "stamp": ["2026-03-07T15:00:00Z", 3], "steps": [], "lesson": "Cash leaves no trace.", "source": "refusal", "episode": "a921b410-9784-9202-bba7-cf9b12591fda", "meaning": "755b932ed707d609112f5ab387ce83ec", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(5, 22, 'acme', '{"at": "2026-12-26T21:18:15.095829Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "b28d4ac571503742fefd11755466772a", "model": "reader", "piece": "aaf9cdd1edc6905e02b9acaacedc13b7", "stamp": ["2026-03-07T22:00:00Z", 4], "steps": [], "lesson": "Refuses refunds on sale items. — Sales are final.", "source": "decision", "episode": "11a63ac4-8e9c-981d-0fbf-41b7533d90e2", "meaning": "ddeb9ff892b0468cef2f44d510161bf9", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(2, 23, 'acme', '{"at": "2026-12-26T21:18:15.095829Z", "case": "May I refund this?", "kind": "refund", "type": "human-reply", "what": "filed", "event": "b28d4ac571503742fefd11755466772a", "model": "reader", "piece": "9e0fe704a8b10c6e8ebb76e7dffea3ea", "stamp": ["2026-03-07T22:00:00Z", 4], "steps": [], "lesson": "Sales are final.", "source": "refusal", "episode": "b3497d9a-d3a4-c8d0-0520-9ffc99d6350c", "meaning": "9a6379a929df2f5a97e90a64587c1063", "outcome": "corrected", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 24, 'default', '{"at": "2026-12-26T21:18:15.219495Z", "case": "A customer at [email] asks about a complaint.", "kind": "complaint", "type": "run-result", "what": "filed", "event": "06320bbf14885833f74827bcfef30086", "model": "judge", "piece": "e9753bfb6e2a967fa9dd5470d056ed92", "stamp": ["2026-03-08T12:00:00Z", 13], "steps": ["read the complaint request", "answer it (worked)"], "lesson": "Apologise before explaining.", "source": "work", "episode": "5d6c8ed7-d438-6443-a87c-76e1aa461d37", "meaning": "2e00f5b330dee82861684c14452ad476", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 25, 'default', '{"at": "2026-12-26T21:18:15.307676Z", "by": "desk", "run": null, "into": null, "note": "House style.", "role": "person", "what": "confirmed", "event": null, "lesson": "Apologise before explaining.", "episode": "5d6c8ed7-d438-6443-a87c-76e1aa461d37", "wordings": ["2e00f5b330dee82861684c14452ad476"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 26, 'default', '{"at": "2026-12-26T21:18:15.333347Z", "case": "A customer at [email] asks about a complaint.", "kind": "complaint", "type": "run-result", "what": "filed", "event": "b43e1e147c0f23c8f4b82460eecb96a1", "model": "judge", "piece": "9d5a93210cdfa31b1e78d31669489777", "stamp": ["2026-03-08T19:00:00Z", 14], "steps": ["read the complaint request", "answer it (worked)"], "lesson": "Name a day for the fix.", "source": "work", "episode": "8f5fd5c5-ebae-ef53-878f-e0a0b2763444", "meaning": "231340b06eef98db74fe18ae466d3ac3", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 27, 'default', '{"at": "2026-12-26T21:18:15.407441Z", "case": "A customer at [email] asks about a discount.", "kind": "discount", "type": "run-result", "what": "filed", "event": "3fee58fbfdef413e3e6fd1c9ef019cf2", "model": "judge", "piece": "1a8ac9f98ce8e4fd65f24be016c7648e", "stamp": ["2026-03-09T02:00:00Z", 15], "steps": ["read the discount request", "answer it (worked)"], "lesson": "Give a voucher to anyone who asks.", "source": "work", "episode": "4f1a11bb-b94a-a89d-39c0-27f777792382", "meaning": "d47a07036bf4990cb5b383a7eaef251f", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 28, 'default', '{"at": "2026-12-26T21:18:15.478520Z", "by": "desk", "run": null, "into": null, "note": "Too generous.", "role": "person", "what": "retired", "event": null, "lesson": "Give a voucher to anyone who asks.", "episode": "4f1a11bb-b94a-a89d-39c0-27f777792382", "wordings": ["d47a07036bf4990cb5b383a7eaef251f"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 29, 'default', '{"at": "2026-12-26T21:18:15.502794Z", "case": "A customer at [email] asks about a cancellation.", "kind": "cancellation", "type": "run-result", "what": "filed", "event": "fa7b3f5e6c2c47d8df53e4e3d5cd8dea", "model": "judge", "piece": "597fc8ffdc1a6f6156e7ef88015e23ac", "stamp": ["2026-03-09T09:00:00Z", 16], "steps": ["read the cancellation request", "answer it (worked)"], "lesson": "Cancel without asking why.", "source": "work", "episode": "0c64bc9c-6f84-79dd-9682-b5971894caf8", "meaning": "e06323ff4b55b6f0789657f014d4dbb9", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 30, 'default', '{"at": "2026-12-26T21:18:15.619235Z", "by": "judge", "run": "87b777279342b8cbd610625ef91ab6d6", "into": null, "note": "Ask why before cancelling.", "role": "judge", "what": "retired", "event": "87b777279342b8cbd610625ef91ab6d6", "lesson": "Cancel without asking why.", "episode": "0c64bc9c-6f84-79dd-9682-b5971894caf8", "wordings": ["e06323ff4b55b6f0789657f014d4dbb9"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 31, 'default', '{"at": "2026-12-26T21:18:15.619235Z", "case": "A customer at [email] asks about a cancellation.", "kind": "cancellation", "type": "run-result", "what": "filed", "event": "87b777279342b8cbd610625ef91ab6d6", "model": "judge", "piece": "f6558caa4a43c57935477bbea76b4f1a", "stamp": ["2026-03-09T16:00:00Z", 17], "steps": ["read the cancellation request", "answer it (failed)"], "lesson": "Ask why before cancelling.", "source": "work", "episode": "ff199212-32f8-d6c9-d0d8-90fe50a20ff4", "meaning": "a641aaa169746da219d7760c46f8c1b5", "outcome": "failed", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 32, 'default', '{"at": "2026-12-26T21:18:15.719212Z", "case": "A customer at [email] asks about a upgrade.", "kind": "upgrade", "type": "run-result", "what": "filed", "event": "33ad8052dd7120e960b5969fbe5ab95c", "model": "judge", "piece": "701cb4bb414ffba29d948176fbb7113f", "stamp": ["2026-03-09T23:00:00Z", 18], "steps": ["read the upgrade request", "answer it (worked)"], "lesson": "Always offer the yearly plan.", "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "meaning": "1546a1e128011144c1dde645ec94f329", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 33, 'default', '{"at": "2026-12-26T21:18:15.795246Z", "case": "A customer at [email] asks about a upgrade.", "kind": "upgrade", "type": "run-result", "what": "filed", "event": "e8a888f68b402d9e3ac204c7ac4c2588", "model": "judge", "piece": "02ebf545f5ff76f3656f3627d6a95f0c", "stamp": ["2026-03-10T06:00:00Z", 19], "steps": ["read the upgrade request", "answer it (worked)"], "lesson": "Always offer the yearly plan.", "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "meaning": "1546a1e128011144c1dde645ec94f329", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 34, 'default', '{"at": "2026-12-26T21:18:15.877849Z", "case": "A customer at [email] asks about a upgrade.", "kind": "upgrade", "type": "run-result", "what": "filed", "event": "bd1041e8828bd51768ec76dd67dc2778", "model": "judge", "piece": "faa12556018705b732727cf202a4f8bd", "stamp": ["2026-03-10T13:00:00Z", 20], "steps": ["read the upgrade request", "answer it (worked)"], "lesson": "Always offer the yearly plan.", "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "meaning": "1546a1e128011144c1dde645ec94f329", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 35, 'default', '{"at": "2026-12-26T21:18:15.966795Z", "by": "judge", "run": "3a0fb2553c5d2318929f51b377e0fc43", "into": null, "note": null, "role": "judge", "what": "demoted", "event": "3a0fb2553c5d2318929f51b377e0fc43", "lesson": "Always offer the yearly plan.", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "wordings": ["1546a1e128011144c1dde645ec94f329"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 36, 'default', '{"at": "2026-12-26T21:18:15.966795Z", "case": "A customer at [email] asks about a upgrade.", "kind": "upgrade", "type": "run-result", "what": "filed", "event": "3a0fb2553c5d2318929f51b377e0fc43", "model": "judge", "piece": "544517df5d8a275318962f18cd5ea54d", "stamp": ["2026-03-10T20:00:00Z", 21], "steps": ["read the upgrade request", "answer it (failed)"], "lesson": null, "source": "work", "episode": "032e5b73-9fb6-3f4a-2533-fac1967879a6", "meaning": null, "outcome": "failed", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 37, 'default', '{"at": "2026-12-26T21:18:16.060783Z", "case": "A customer at [email] asks about a parcel.", "kind": "parcel", "type": "run-result", "what": "filed", "event": "eee93b210a9f14fb1c7340628d5a6c48", "model": "judge", "piece": "0ff37446ad571d62d1a44cef1d4bd30f", "stamp": ["2026-03-11T03:00:00Z", 22], "steps": ["read the parcel request", "answer it (worked)"], "lesson": "Send a new parcel at once.", "source": "work", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "meaning": "7f171541904d9cded98491d51d5b12de", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 39, 'default', '{"at": "2026-12-26T21:18:16.170812Z", "by": "judge", "run": "da87180384d40a1eabcda3a065e17c07", "into": null, "note": null, "role": "judge", "what": "contradicted", "event": "da87180384d40a1eabcda3a065e17c07", "lesson": "Send a new parcel at once.", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "wordings": ["7f171541904d9cded98491d51d5b12de"], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(1, 40, 'default', '{"at": "2026-12-26T21:18:16.170812Z", "case": "A customer at [email] asks about a parcel.", "kind": "parcel", "type": "run-result", "what": "filed", "event": "da87180384d40a1eabcda3a065e17c07", "model": "judge", "piece": "2465783711c3ec60c8c0edf09320414f", "stamp": ["2026-03-11T10:00:00Z", 23], "steps": ["read the parcel request", "answer it (failed)"], "lesson": null, "source": "work", "episode": "cafcef0e-48c1-db1e-db1d-591bd57a1f5a", "meaning": null, "outcome": "failed", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 41, 'default', '{"at": "2026-12-26T21:18:16.245874Z", "case": "A customer at [email] asks about a shipping.", "kind": "shipping", "type": "run-result", "what": "filed", "event": "a6c290f191829e1132ed8cacc7d34a90", "model": "judge", "piece": "1e044d6ff27510fd8dcc6f5a4e8ea34b", "stamp": ["2026-03-11T17:00:00Z", 24], "steps": ["read the shipping request", "answer it (worked)"], "lesson": "Check the postcode before booking a courier.", "source": "work", "episode": "9ce5c986-bee1-1bc2-d889-b7677fde425a", "meaning": "88fcb3ad03807f2823a7e434570e13d2", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 42, 'default', '{"at": "2026-12-26T21:18:16.328050Z", "case": "A customer at [email] asks about a delivery.", "kind": "delivery", "type": "run-result", "what": "filed", "event": "0f17717ee073c89afce85b7b8a3cae7c", "model": "judge", "piece": "9795a978806ef978a21a1344ba17601a", "stamp": ["2026-03-12T00:00:00Z", 25], "steps": ["read the delivery request", "answer it (worked)"], "lesson": "Look up the postal code before a courier is booked.", "source": "work", "episode": "21b7f2a1-7049-06bb-96f3-3ccd854d2e3c", "meaning": "106f678cecd59e4f7f417b036ab8b4b4", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 43, 'default', '{"at": "2026-12-26T21:18:17.278852Z", "by": "manager", "run": null, "into": "9ce5c986-bee1-1bc2-d889-b7677fde425a", "note": "Both say the same.", "role": "regrade", "what": "merged", "event": null, "lesson": "Look up the postal code before a courier is booked.", "episode": "21b7f2a1-7049-06bb-96f3-3ccd854d2e3c", "wordings": ["106f678cecd59e4f7f417b036ab8b4b4"], "same_meaning": true}', DEFAULT, DEFAULT, DEFAULT),
	(6, 44, 'default', '{"at": "2026-12-26T21:18:17.554440Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "5d1d03b8c734e9d874a26279fe2d74b2", "model": "manager", "piece": "5f1ebedde3dcb040a834f20e6eea015c", "stamp": ["2026-03-12T07:00:00Z", 26], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Write it all.", "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "meaning": "9d960b9a7e1e268e23db4ac16e5b373d", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(6, 45, 'default', '{"at": "2026-12-26T21:18:17.631752Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "edd33b0630ca48fef1f0d4191639a3af", "model": "manager", "piece": "7d71eeaa5fee5eeab8c291bc88736535", "stamp": ["2026-03-12T14:00:00Z", 27], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Write it all.", "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "meaning": "9d960b9a7e1e268e23db4ac16e5b373d", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(6, 46, 'default', '{"at": "2026-12-26T21:18:23.637023Z", "by": null, "run": null, "into": null, "note": null, "role": "replay", "what": "superseded", "event": "5d1d03b8c734e9d874a26279fe2d74b2", "lesson": null, "episode": "db577992-c84e-7e12-5a95-893414f83efd", "wordings": [], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(6, 47, 'default', '{"at": "2026-12-26T21:18:23.637023Z", "by": null, "run": null, "into": null, "note": null, "role": "replay", "what": "superseded", "event": "edd33b0630ca48fef1f0d4191639a3af", "lesson": null, "episode": "db577992-c84e-7e12-5a95-893414f83efd", "wordings": [], "same_meaning": false}', DEFAULT, DEFAULT, DEFAULT),
	(6, 48, 'default', '{"at": "2026-12-26T21:18:23.637023Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "5d1d03b8c734e9d874a26279fe2d74b2", "model": "manager", "piece": "5f1ebedde3dcb040a834f20e6eea015c", "stamp": ["2026-03-12T07:00:00Z", 26], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Keep it to one page.", "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "meaning": "d22b018edeafc55d9f9c5eb4c1d6fc86", "outcome": "corrected", "same_as": null, "first_at": "2026-12-26T21:18:17.554440Z", "generation": 1}', DEFAULT, DEFAULT, DEFAULT),
	(6, 49, 'default', '{"at": "2026-12-26T21:18:23.637023Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "edd33b0630ca48fef1f0d4191639a3af", "model": "manager", "piece": "7d71eeaa5fee5eeab8c291bc88736535", "stamp": ["2026-03-12T14:00:00Z", 27], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Keep it to one page.", "source": "work", "episode": "db577992-c84e-7e12-5a95-893414f83efd", "meaning": "d22b018edeafc55d9f9c5eb4c1d6fc86", "outcome": "corrected", "same_as": null, "first_at": "2026-12-26T21:18:17.631752Z", "generation": 1}', DEFAULT, DEFAULT, DEFAULT),
	(7, 50, 'default', '{"at": "2026-12-26T21:18:23.934994Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "dfface8106a76876a5093f2c5c41b1fe", "model": "manager", "piece": "5a87818908ed052150cf9704c79e6321", "stamp": ["2026-03-12T21:00:00Z", 28], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Start with the background.", "source": "work", "episode": "a15d9e08-24d2-95c4-71f2-86732a00aa55", "meaning": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(7, 51, 'default', '{"at": "2026-12-26T21:18:24.031515Z", "case": "A customer at [email] asks about a summary.", "kind": "summary", "type": "run-result", "what": "filed", "event": "133bdba0ffc5012553fa2653d5a46a39", "model": "manager", "piece": "6d13e2d9fef7f68b51085e44c78fb9cc", "stamp": ["2026-03-13T04:00:00Z", 29], "steps": ["read the summary request", "answer it (worked)"], "lesson": "Start with the background.", "source": "work", "episode": "a15d9e08-24d2-95c4-71f2-86732a00aa55", "meaning": "ac227fcdcd5e80a84d7d4fe85bfdf7e2", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT),
	(1, 14, 'default', '{"at": "2026-12-26T21:18:14.703472Z", "case": "A customer at [email] asks about a escalation.", "kind": "escalation", "type": "run-result", "what": "filed", "event": "732481827da4d9ff6d05e0f0f2f283f7", "model": "judge", "piece": "dd7032c92e0af6c756a1c4555ce168bc", "stamp": ["2026-03-06T04:00:00Z", 11], "steps": ["read the escalation request", "answer it (worked)"], "lesson": "Mention the [redacted] scheme when escalating.", "source": "work", "episode": "4742f714-36e5-0f78-bc42-99cfa8273bf3", "meaning": "54c9636c6c62c78204e93c867736b235", "outcome": "worked", "same_as": null, "first_at": null, "generation": 0}', DEFAULT, DEFAULT, DEFAULT);
INSERT INTO public.redactions OVERRIDING SYSTEM VALUE VALUES
	(1, '{"check": 4012, "digest": "8456276c333f741e5be377d686dac9b35c4fa4a9ddfb2c71e51d9882c1dc0c2b", "length": 12}');
INSERT INTO public.spend VALUES
	('acme', '2026-12-26', 'clerk', 'judge', 1, 782, 24),
	('acme', '2026-12-26', 'boss', 'reader', 1, 809, 32),
	('default', '2026-12-26', 'boss', 'reader', 5, 4217, 150),
	('acme', '2026-12-26', 'boss', 'manager', 1, 293, 23),
	('acme', '2026-12-26', 'clerk', 'manager', 2, 572, 46),
	('default', '2026-12-26', 'invoicing', 'manager', 2, 1069, 47),
	('default', '2026-12-26', 'boss', 'manager', 1, 338, 60),
	('default', '2026-12-26', 'clerk', 'manager', 2, 792, 250),
	('default', '2026-12-26', 'scribe', 'manager', 4, 3161, 86),
	('default', '2026-12-26', 'editor', 'manager', 4, 3166, 96),
	('default', '2026-12-26', 'clerk', 'judge', 27, 21457, 621);
INSERT INTO public.tokens VALUES
	('75461b5c9024', 'desk', 'operator', 'default', NULL, '\x9a3d807307dcfcc99d3dee98c6af59e3d795e339d2d04f76c9ddf841f7fd6d58', '2026-12-26 21:18:10.374039+00', NULL),
	('82e64b59e4e2', 'acme-clerk', 'agent', 'acme', 'clerk', '\x54070f767773e307cbc3bfb78d332fef58ab616e59f13f499188c176d7846d3f', '2026-12-26 21:18:11.244439+00', NULL),
	('8f9d5881fa89', 'deputy', 'owner', NULL, NULL, '\x542e9a1d675f913c71ea8a9918fecd5b53d4efea9f0823158697d6c13e3dd6ee', '2026-12-26 21:18:12.005438+00', NULL),
	('ac188d5f0e18', 'leaver', 'operator', 'acme', NULL, '\xc9e17249f3e7d0476d02e4789c93589e36dafa140bdbdf99aba81e9e90d792c6', '2026-12-26 21:18:12.770116+00', '2026-12-26 21:18:13.571741+00');
SELECT pg_catalog.setval('public.agents_id_seq', 10, true);
SELECT pg_catalog.setval('public.audit_id_seq', 3, true);
SELECT pg_catalog.setval('public.record_seq_seq', 51, true);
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
ALTER TABLE ONLY public.episode_keys
    ADD CONSTRAINT episode_keys_pkey PRIMARY KEY (agent_id, key, episode);
ALTER TABLE ONLY public.episodes
    ADD CONSTRAINT episodes_pkey PRIMARY KEY (agent_id, id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_pkey PRIMARY KEY (former);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);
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
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (agent_id, episode);
CREATE INDEX deferred_lane_retry_at_idx ON public.deferred USING btree (lane, retry_at);
CREATE INDEX deferred_since_idx ON public.deferred USING btree (since);
CREATE INDEX episodes_agent_id_expr_last_seen_id_idx ON public.episodes USING btree (agent_id, ((review = 'confirmed'::text)), last_seen, id COLLATE "C") WHERE live;
CREATE INDEX episodes_agent_id_last_seen_idx ON public.episodes USING btree (agent_id, last_seen) WHERE (review = 'retired'::text);
CREATE INDEX episodes_agent_id_merged_into_idx ON public.episodes USING btree (agent_id, merged_into) WHERE (merged_into IS NOT NULL);
CREATE INDEX episodes_agent_id_version_idx ON public.episodes USING btree (agent_id, version);
CREATE INDEX episodes_embedded_idx ON public.episodes USING btree (embedded) WHERE (merged_into IS NULL);
CREATE INDEX episodes_tenant_urgency_last_seen_idx ON public.episodes USING btree (tenant, urgency, last_seen DESC) WHERE (urgency IS NOT NULL);
CREATE INDEX events_agent_id_ticket_idx ON public.events USING btree (agent_id, ticket) WHERE (held_out IS NOT NULL);
CREATE INDEX events_tenant_state_at_idx ON public.events USING btree (tenant, state, at);
CREATE INDEX former_names_name_idx ON public.former_names USING btree (name);
CREATE UNIQUE INDEX one_current_verdict_an_event ON public.record USING btree (event, agent_id, ((entry ->> 'source'::text)), ((entry ->> 'generation'::text))) WHERE (what = 'filed'::text);
CREATE UNIQUE INDEX one_open_work_episode_a_kind ON public.episode_keys USING btree (agent_id, key) WHERE (key ~~ 'open:%'::text);
CREATE UNIQUE INDEX one_token_a_name ON public.tokens USING btree (name) WHERE (revoked IS NULL);
CREATE INDEX plan_items_plan_tenant_agent_idx ON public.plan_items USING btree (plan, tenant, agent);
CREATE INDEX record_agent_id_episode_seq_idx ON public.record USING btree (agent_id, episode, seq);
CREATE INDEX record_event_idx ON public.record USING btree (event) WHERE (what = 'superseded'::text);
CREATE INDEX record_tenant_seq_idx ON public.record USING btree (tenant, seq) WHERE (what = 'filed'::text);
ALTER TABLE ONLY public.deferred
    ADD CONSTRAINT deferred_key_fkey FOREIGN KEY (key) REFERENCES public.events(key) ON DELETE CASCADE;
ALTER TABLE ONLY public.plan_items
    ADD CONSTRAINT plan_items_plan_fkey FOREIGN KEY (plan) REFERENCES public.plans(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.vectors
    ADD CONSTRAINT vectors_agent_id_episode_fkey FOREIGN KEY (agent_id, episode) REFERENCES public.episodes(agent_id, id) ON DELETE CASCADE;
