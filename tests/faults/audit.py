"""What must hold once the faults are over. Each check gives its complaints, in bounded memory."""

import itertools
import time
from collections import Counter

from seasoned.kafka.deliveries import group_lag
from seasoned.store.database import Database
from tests.faults import mesh
from tests.faults.workload import HELPDESK, LOCKED_MODEL, PRIVATE
from tests.support.stack import wait_for

REVIEWS = "reviews"  # A tenant that is no part of a workload.
_STANDSTILL = 120
_AT_ONCE = 50_000


def settle(stack, pause=0.5):
    """Wait until Kafka is read and nothing that can be judged is deferred, or nothing moves."""
    least, moved = None, time.monotonic()
    while any(left := _left(stack)) and time.monotonic() - moved < _STANDSTILL:
        if least is None or left[0] < least[0] - 10 or left[1] != least[1]:
            least, moved = left, time.monotonic()
        time.sleep(pause)


def audit(stack, load):
    checks = _backlog, _states, _poison, _counts, _lessons, _privacy
    return [complaint for check in checks for complaint in check(stack, load)]


def _left(stack):
    lag = wait_for(group_lag(stack.settings, [mesh.topic_of(stack.settings, HELPDESK)]))
    query = "SELECT count(*) FROM deferred WHERE model IS DISTINCT FROM $1"
    return lag, stack.sql(query, LOCKED_MODEL)[0][0]


def _backlog(stack, _):
    lag, deferred = _left(stack)
    if lag:
        yield f"the lag is {lag}"
    if deferred:
        yield f"{deferred} deferred events did not drain"


def _states(stack, load):
    key_of = Database(None, stack.sql("SELECT salt FROM installation")[0][0]).event_key
    query = """SELECT wanted, state, reason, count(*)
               FROM unnest($1::uuid[], $2::text[]) AS asked(key, wanted)
               LEFT JOIN events USING (key) GROUP BY 1, 2, 3"""
    wrong, found, states = Counter(), Counter(), iter(load.states())
    while some := list(itertools.islice(states, _AT_ONCE)):
        keys, wanted = [key_of(*one[:3]) for one in some], [one[3] for one in some]
        for should, state, reason, count in stack.sql(query, keys, wanted):
            found[state] += count
            if should != state:
                wrong[should, f"{state} ({reason})" if state else "without a state"] += count
    for (should, state), count in wrong.items():
        yield f"{count} events that should be {should} are {state}"
    [(rows,)] = stack.sql("SELECT count(*) FROM events WHERE tenant <> $1", REVIEWS)
    if strays := rows - (found.total() - found[None]):
        yield f"{strays} states belong to no published event"
    [(waiting,)] = stack.sql("SELECT count(*) FROM deferred")
    if waiting != found["deferred"]:
        yield f"{found['deferred']} events are deferred, but {waiting} are kept for a retry"


def _poison(stack, _):
    rows = stack.sql('SELECT topic, partition, "offset" FROM events WHERE tenant IS NULL')
    sent = wait_for(mesh.poison_positions(stack.settings))
    if sorted(map(tuple, rows)) != sorted(sent):
        yield f"{len(sent)} poison messages were sent, and {len(rows)} are noted as unreadable"


def _counts(stack, load):
    wanted, seen, outcomes = Counter(), Counter(), Counter()
    for key, count in load.outcomes.items():
        wanted[key[:4]] += count
    for tenant, agent in stack.sql("SELECT tenant, name FROM agents WHERE tenant <> $1", REVIEWS):
        for episode in stack.episodes(agent, tenant):
            key = tenant, agent, episode["source"], episode["kind"]
            seen[key] += episode["seen"]
            outcomes.update({(*key, name): n for name, n in episode["outcomes"].items()})
    if lost := (wanted - seen).total():
        yield f"{lost} pieces of work are not counted"
    if doubled := (seen - wanted).total():
        yield f"{doubled} pieces of work are counted too often"
    if seen == wanted and (other := (outcomes - load.outcomes).total()):
        yield f"{other} pieces of work have another outcome than their feedback or their judge gave"


def _lessons(stack, load):
    """Each lesson is live once, in its own words, and counts just the work that taught it."""
    query = """SELECT a.tenant, a.name, kinds[1], state ->> 'text',
                      coalesce((state ->> 'seen')::int, 0)
               FROM lessons l JOIN agents a ON a.id = agent_id
               WHERE current AND held IS NULL AND source = 'work' AND a.tenant <> $1"""
    rows = stack.sql(query, REVIEWS)
    live = {tuple(row)[:4]: row[4] for row in rows}
    if gone := len(load.lessons.keys() - live.keys()):
        yield f"{gone} lessons are missing or overwritten"
    if extra := len(rows) - len(live.keys() & load.lessons.keys()):
        yield f"{extra} lessons are doubled, or were never taught"
    if off := sum(live.get(key, count) != count for key, count in load.lessons.items()):
        yield f"{off} lessons have a wrong count"


def _privacy(stack, _):
    for (table,) in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        if stack.sql(f"SELECT FROM {table} t WHERE strpos(t::text, $1) > 0 LIMIT 1", PRIVATE):
            yield f"a private value was kept in {table}"
    for one in stack.running:
        with one.log.open() as lines:
            if any(PRIVATE in line for line in lines):
                yield f"a private value was kept in {one.log.name}"
