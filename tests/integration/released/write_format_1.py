"""Writes `format_1.sql` and `format_1.jsonl`, which stand for a user's old data.

It runs against a checkout of the release, d0aab73: copy this folder into one, and there run
`python -m tests.integration.released.write_format_1`. It needs `pg_dump`, and the servers that
SEASONED_TEST_DATABASE_URL and SEASONED_TEST_KAFKA_BOOTSTRAP name. Files written by later code
would prove nothing, so never run it to make a failing test pass.
"""

import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from aiokafka import AIOKafkaProducer

from tests.integration.released.dumps import FOLDER, dump
from tests.support.model import Http, ScriptedModel
from tests.support.stack import open_stack, until, wait_for

RELEASE = "d0aab73"
REDACTED = "quillfeather"
START = datetime(2026, 3, 2, 9, tzinfo=UTC)

PHOTO = "Ask for a photo of the damage before refunding."
PICTURE = "Get a picture of the damage first, then refund."
POSTCODE = "Check the postcode before booking a courier."
DEPOT = "Look up the postal code before a courier is booked."


def roster(**agents):
    declared = {
        "clerk": {"model": "judge"},
        "night_clerk": {"model": "sleepy"},
        "quiet": {"model": "judge", "memory": {"experience": False}},
        "boss": {"agent_type": "human", "intent_model": "reader"},
    }
    return {"manager": {"model": "manager"}, "agents": declared | agents}


class Mesh:
    """Publishes events one by one, and is the model that gives each its verdict."""

    def __init__(self):
        self.stack = None
        self.events = []
        self.verdicts = {}

    def __call__(self, call):
        def number(words):
            return call.lessons.index(words) + 1 if words else None

        if call.schema == "regrade_verdict":
            merge = {"action": "merge", "reason": "Both say the same."}
            keep = {"action": "keep", "into": None, "reason": "Still useful."}
            return {
                "decisions": [
                    {"lesson": n} | (merge | {"into": number(POSTCODE)} if text == DEPOT else keep)
                    for n, text in enumerate(call.lessons, 1)
                ]
            }
        verdict = self.verdicts[re.search(r"cue[a-j]+", call.event)[0]]
        if not isinstance(verdict, dict):
            return verdict
        verdict = verdict | {"same_as": number(verdict["same_as"])}
        if "blamed" in verdict:
            verdict["blamed"] = [number(words) for words in verdict["blamed"]]
        return verdict

    def send(self, type, agent, cued, verdict, state="filed", **fields):
        number = len(self.events)
        # All letters, so that it reaches the model unmasked.
        cue = "cue" + str(number).translate(str.maketrans("0123456789", "abcdefghij"))
        self.verdicts[cue] = verdict
        time = (START + timedelta(hours=7 * number)).isoformat()
        event = {"type": type, "id": f"event-{number}", "agent": agent, "time": time}
        self.events.append(event | {cued: cue} | fields)
        (ended,) = self.stack.publish(self.events[-1])
        assert ended["state"] == state, ended
        return cue

    def work(self, kind, lesson, outcome="worked", same_as=None, blamed=(), **fields):
        defaults = {
            "type": "run-result",
            "agent": "clerk",
            "verdict": {"outcome": outcome, "lesson": lesson, "same_as": same_as, "blamed": blamed},
            "responsibility": kind,
            "input": f"A customer at jo@example.com asks about a {kind}.",
            "steps": [f"read the {kind} request", {"action": f"answer it ({outcome})"}],
            "status": "failed" if outcome == "failed" else "succeeded",
        }
        return self.send(cued="output", **defaults | fields)

    def reply(self, meaning, decision, reason=None, same_as=None, **fields):
        verdict = {"meaning": meaning, "kind": None, "decision": decision, "reason": reason}
        asked = {"question": "May I refund this?", "asked_by": "clerk", "responsibility": "refund"}
        self.send("human-reply", "boss", "reply", verdict | {"same_as": same_as}, **asked | fields)

    def episode(self, kind):
        (found,) = (one for one in self.stack.episodes("clerk") if one["kind"] == kind)
        return found

    def review(self, kind, action, token, note):
        path = f"/api/agents/clerk/experience/{self.episode(kind)['id']}"
        with self.stack.client(token) as http:
            http.patch(path, json={"action": action, "note": note}).raise_for_status()

    def blame(self, kind, lesson, instead=None):
        self.work(kind, instead, "failed", blamed=[lesson], recalled=[self.episode(kind)["id"]])


def work(mesh):
    mesh.work("exchange", "Offer another size first.")
    mesh.work("exchange", "Check the stock before promising anything.", "failed")
    mesh.work("exchange", "Send the return label with the answer.", "corrected")
    mesh.work("damage", PHOTO)
    mesh.work("damage", PICTURE, "partial", same_as=PHOTO)
    for _ in range(3):
        mesh.work("refund", "Anything over 500 needs a manager.")
    mesh.work("greeting", None)
    mesh.work("warranty", "Ask for the receipt.", "partial", ticket="warranty-ticket")
    mesh.work("warranty", "Ask for the receipt.", ticket="warranty-ticket", type="ticket-closed")
    note = {"kind": "voucher", "outcome": "worked", "lesson": "Gift cards never expire."}
    mesh.send("remember", "clerk", "input", None, steps=["look up the balance"], **note)
    mesh.work("refund", "Refund to the card that paid.", tenant="acme")
    mesh.work("escalation", f"Mention the {REDACTED} scheme when escalating.")
    mesh.work("invoice", "Quote the net amount first.", agent="invoicing")


def decisions(mesh):
    small = "Approves refunds under 100."
    mesh.reply("go_ahead", small)
    mesh.reply("go_ahead", "Approves refunds under 100 with a receipt.", same_as=small)
    mesh.reply("hold", "Refuses refunds over 900.", "Large refunds need an audit.")
    mesh.reply("hold", "Refuses refunds in cash.", "Cash leaves no trace.")
    mesh.reply("hold", "Refuses refunds on sale items.", "Sales are final.", tenant="acme")
    mesh.reply("information", None, state="skipped")


def standing(mesh, token):
    mesh.work("complaint", "Apologise before explaining.")
    mesh.review("complaint", "confirm", token, "House style.")
    mesh.work("complaint", "Name a day for the fix.")

    mesh.work("discount", "Give a voucher to anyone who asks.")
    mesh.review("discount", "retire", token, "Too generous.")

    mesh.work("cancellation", cancel := "Cancel without asking why.")
    mesh.blame("cancellation", cancel, "Ask why before cancelling.")

    for _ in range(3):
        mesh.work("upgrade", upgrade := "Always offer the yearly plan.")
    mesh.blame("upgrade", upgrade)

    mesh.work("parcel", resend := "Send a new parcel at once.")
    mesh.review("parcel", "confirm", token, "Agreed with the depot.")
    mesh.blame("parcel", resend)

    mesh.work("shipping", POSTCODE)
    mesh.work("delivery", DEPOT)
    assert mesh.stack.json("regrade", "--apply")["merged"] == 1


def replays(mesh):
    """Returns the plan that is saved and not applied."""

    def plan(agent, before, after):
        for cue in [mesh.work("summary", before, agent=agent) for _ in range(2)]:
            mesh.verdicts[cue] |= {"lesson": after, "outcome": "corrected"}
        return mesh.stack.json("replay", "--agent", agent)["plan"]

    mesh.stack.json("replay", "--apply", plan("scribe", "Write it all.", "Keep it to one page."))
    return plan("editor", "Start with the background.", "Start with the conclusion.")


def unfiled(mesh):
    async def unreadable(settings):
        async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap) as producer:
            await producer.send_and_wait(f"{settings.mesh_prefix}.run-result", b"not JSON")

    stack = mesh.stack
    mesh.work("refund", None, origin="playground", state="skipped")
    mesh.work("refund", None, agent="quiet", state="skipped")
    mesh.work("refund", None, verdict="no verdict", state="failed")
    wait_for(unreadable(stack.settings))
    until(lambda: stack.get("/api/events/summary")["failed"] == 2)
    stack.run("pause", "--tenant", "acme", "--agent", "packer")
    mesh.work("packing", None, agent="packer", tenant="acme", state="deferred")
    mesh.work("reorder", None, agent="night_clerk", verdict=Http(503), state="deferred")


def rename(stack):
    """The last roster has no `formerly`, so that only the database knows the former name."""
    stack.write_roster(roster(billing={"agent_type": "programmatic", "formerly": ["invoicing"]}))
    until(lambda: "billing" in [one["name"] for one in stack.get("/api/agents")["agents"]])
    stack.write_roster(roster(billing={"agent_type": "programmatic"}))


def record(mesh, stack):
    stack.env["USER"] = "admin"
    _, worker = stack.start()
    tokens = {
        name: stack.json("token", "create", name, *options)
        for name, *options in (
            ("desk", "--tenant", "default"),
            ("acme-clerk", "--tenant", "acme", "--agent", "clerk"),
            ("deputy", "--role", "owner"),
            ("leaver", "--tenant", "acme"),
        )
    }
    stack.run("token", "revoke", "leaver")
    work(mesh)
    decisions(mesh)
    standing(mesh, tokens["desk"]["token"])
    replays(mesh)
    stack.run("redact", REDACTED)
    rename(stack)
    unfiled(mesh)
    worker.stop()

    print(tokens)
    (FOLDER / "format_1.jsonl").write_text(stack.run("export", "clerk").stdout)
    (FOLDER / "format_1.sql").write_text(dump(stack.database_url))


def main():
    if subprocess.run(["git", "diff", "--quiet", RELEASE, "--", "src"]).returncode:
        raise SystemExit(f"src/ is not that of the release; run this in a checkout of {RELEASE}")
    postgres = SimpleNamespace(url=os.environ["SEASONED_TEST_DATABASE_URL"])
    kafka = SimpleNamespace(bootstrap=os.environ["SEASONED_TEST_KAFKA_BOOTSTRAP"])
    mesh = Mesh()
    with (
        TemporaryDirectory() as folder,
        ScriptedModel(mesh) as model,
        open_stack(folder, postgres, kafka, model, roster()) as mesh.stack,
    ):
        record(mesh, mesh.stack)


if __name__ == "__main__":
    main()
