"""Writes `format_2.sql` and `format_2.jsonl`, which stand for a user's old data.

It runs against a checkout of the release, fa6c764: copy this folder into one, and there run
`pytest tests/integration/released/write_format_2.py`. It needs `pg_dump`. Files written by later
code would prove nothing, so never run it to make a failing test pass.
"""

from seasoned.admin import exports, forgetting, privacy
from seasoned.settings import Settings
from tests.integration.released.dumps import FOLDER, dump
from tests.support.mesh import Mesh, Script
from tests.support.model import Http, ScriptedModel

ROSTER = {
    "manager": {"model": "manager"},
    "agents": {
        "clerk": {"model": "own"},
        "editor": {"model": "own"},
        "night_clerk": {"model": "sleepy"},
        "boss": {"agent_type": "human", "intent_model": "intent"},
    },
}
POSTCODE = "Check the postcode before booking a courier."
DEPOT = "Look up the postal code before a courier is booked."


def merge_depot(call):
    if not {POSTCODE, DEPOT} <= {*call.lessons}:
        return {"decisions": []}
    depot, postcode = (call.lessons.index(text) + 1 for text in (DEPOT, POSTCODE))
    return {"decisions": [{"lesson": depot, "action": "merge", "into": postcode}]}


def fill(mesh, script):
    def work(kind, *verdict, **fields):
        fields = {"input": f"A question about {kind}.", "steps": [f"look up {kind}"]} | fields
        return mesh.send(script.work(*verdict, responsibility=kind, **fields))

    def review(text, action, note):
        (episode,) = (one for one in mesh.episodes() if one.lesson == text)
        mesh.review(episode, action, note=note)

    def given(text):
        return [mesh.learned()[text].id]

    work("shipping", POSTCODE)
    work("delivery", DEPOT)
    script.regrade = merge_depot
    mesh.regrade()

    for ticket in ("one", "two", "three"):
        work("refund", manager := "Anything over 500 needs a manager.", ticket=ticket)
    run = work("refund", None, recalled=given(manager), ticket="four", subject="sam")
    mesh.send(script.feedback(run, "Ask Sam's kind of customer for the order number."))
    work("damage", photo := "Ask for a photo of the damage.")
    work("damage", "Get a picture of the damage first.", same_as=photo)

    work("complaint", apology := "Apologise before explaining.")
    review(apology, "confirm", "House style.")
    work("complaint", "Name a day for the fix.")
    work("complaint", None, "failed", blames=[apology], recalled=given(apology))
    work("discount", voucher := "Give a voucher to anyone who asks.")
    review(voucher, "retire", "Too generous.")
    work("discount", "Give vouchers only for late parcels.")

    work("returns", month := "Take returns for a month.")
    work("returns", year := "Take returns for a year.", replaces=[month])
    review(year, "retire", "Never our policy.")

    work("cancellation", cancel := "Cancel without asking why.")
    secret = {"subject": "pat", "input": "My marmoset is ill.", "steps": ["note the marmoset"]}
    blame = {"blames": [cancel], "recalled": given(cancel)}
    work("cancellation", "Ask after the marmoset.", "failed", **secret, **blame)
    mesh.run(forgetting.forget(mesh.context.database, "default", "pat", "admin"))
    mesh.send(script.remember("Gift cards never expire.", kind="voucher"))

    mesh.send(script.reply(small := "Approves refunds under 100."))
    mesh.send(script.reply("Refuses refunds under 100.", "hold", "Audit week.", same_as=small))

    def plan(before, after):
        for event in before:
            script.judge(event, after, "corrected")
        return mesh.plan(agent="editor")

    drafts = [work("summary", "Write it all.", agent="editor") for _ in range(2)]
    mesh.apply(plan(drafts, "Start with the background."))
    plan(drafts, "Start with the conclusion.")
    mesh.run(privacy.redact(mesh.context, "quillfeather", "admin"))

    late = script.work(agent="night_clerk", responsibility="reorder", subject="kim", id="late")
    mesh.send(script.answer(late, Http(503)))
    mesh.send(script.feedback(late))


def test_write(database_url, kafka_settings, tmp_path, monkeypatch):
    ours = {"database_url": database_url, "config": tmp_path / "roster.yaml", "embedder": "none"}
    with ScriptedModel(script := Script()) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")
        with Mesh(Settings(**dict(kafka_settings) | ours), model, ROSTER, on_kafka=True) as mesh:
            fill(mesh, script)
            lines = mesh.run(exports.export(mesh.context, "default", "clerk"))
            (FOLDER / "format_2.jsonl").write_text("".join(f"{line}\n" for line in lines))
            (FOLDER / "format_2.sql").write_text(dump(database_url))
