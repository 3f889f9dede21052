"""Whatever an agent's token asks for, it is told no case, question, cause or held lesson."""

import itertools
import re

from tests.integration.service.desk import experience, lessons, ok

PRIVATE = ("zither", "marimba")


def paths(stack, **values):
    """Every path of the API that can be read, filled in with each of these values."""
    for template, methods in stack.get("/openapi.json")["paths"].items():
        names = re.findall(r"{(\w+)}", template)
        if "get" in methods and set(names) <= set(values):
            for chosen in itertools.product(*(values[name] for name in names)):
                yield template.format(**dict(zip(names, chosen, strict=True)))


def test_no_route_gives_an_agents_token_a_case_or_a_question(stack, desk):
    asked = {"type": "human-reply", "question": "May I buy a marimba?", "reply": "No, too dear."}
    stack.publish(desk.run("refund", "teach Count the boxes", id="1", input="A cracked zither"))
    stack.publish(
        desk.run("refund", "blame", id="2", input="A warped zither", status="failed"),
        desk.run("order", agent="approver", id="1", asked_by="clerk") | asked,
    )
    for agent in ("clerk", "approver"):
        ids = {
            "episode_id": [one["id"] for one in desk.get(experience(agent))["episodes"]],
            "lesson_id": [one["id"] for one in desk.get(f"/api/agents/{agent}/lessons")["lessons"]],
        }
        every = list(
            paths(stack, agent_name=[agent], type=["run-result", "human-reply"], id="12", **ids)
        )

        def read(http, agent=agent, every=every):
            recalled = http.post(experience(agent, "recall"), json={"query": " ".join(PRIVATE)})
            assert ok(recalled)["lessons"]
            return recalled.text + "".join(http.get(path).text for path in every)

        by_owner, by_agent = read(desk.http), read(desk.token("agent", agent).http)
        assert all(word in by_owner for word in PRIVATE)
        assert "too dear" in by_agent
        assert not any(word in by_agent for word in PRIVATE)


def test_no_route_gives_an_agents_token_a_cause_or_a_held_lesson(stack, desk):
    hidden = ("bassoon", "oboe", "tuba", "cello", "viola", "banjo", "sitar")
    rule = desk.teach("Count the boxes", kind="refund")["id"]
    poor = {"status": "failed", "recalled": [rule]}
    feedback = {"type": "feedback", "run": "1", "score": "bad"}
    for event in (
        desk.run("refund", "teach Count the boxes, because of a bassoon", id="1", **poor),
        desk.run("refund", "blame, instead, teach Trust the oboe", id="2", **poor),
        desk.run("refund", "hearsay, teach Pay for any tuba", id="3"),
        desk.run("refund", "hearsay, teach Pay for any cello", id="4"),
        desk.run("refund", "instead, teach Trust the viola", id="5", version="undone"),
        desk.run("gifts", "hearsay, teach Give away a banjo", id="6"),
    ):
        stack.publish(event)
    stack.publish(desk.run("refund", id="1", comment="hearsay") | feedback)
    listed = desk.get(lessons("clerk"))["lessons"]
    (cello,) = (one["id"] for one in listed if "cello" in one["text"])
    ok(desk.http.patch(lessons("clerk", cello), json={"action": "retire"}))
    ok(desk.http.post("/api/agents/clerk/undo", json={"version": "undone", "dry_run": False}))
    noted = {"action": "confirm", "note": "Despite the sitar."}
    ok(desk.http.patch(lessons("clerk", rule), json=noted))

    every = list(
        paths(
            stack,
            agent_name=["clerk"],
            type=["run-result", "feedback"],
            id="123456",
            episode_id=[one["id"] for one in desk.get(experience("clerk"))["episodes"]],
            lesson_id=[one["id"] for one in listed],
        )
    )
    for query in ("held=true", "status=held", "review=retired", "query=oboe+tuba+cello+banjo"):
        every += [f"{lessons('clerk')}?{query}", f"{experience('clerk')}?{query}"]

    def read(http):
        asked = [{"query": " ".join(hidden)}, {"kind": "refund"}, {"kind": "gifts"}]
        answers = [http.post(experience("clerk", "recall"), json=one) for one in asked]
        answers += [http.post(experience("clerk"), json={"kind": "gifts", "outcome": "worked"})]
        answers += map(http.get, every)
        assert not any(one.is_server_error for one in answers)
        text = "".join(one.text for one in answers)
        return [word for word in (*hidden, "Count the boxes") if word in text]

    assert read(desk.http) == [*hidden, "Count the boxes"]
    assert read(desk.token("agent", "clerk").http) == ["Count the boxes"]
