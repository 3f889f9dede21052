"""Export and import."""

import json

import pytest

from tests.unit.domain.desk import A, B, C


@pytest.fixture
def exported(mesh, script, command, tmp_path):
    """A contradicted, a repeated, a retired and a merged lesson, and a refusal."""
    mesh.send(script.work(A, steps=["refund"], input="Ein Päckchen\u2028kam"))
    mesh.review(mesh.episodes()[0], "confirm", note="Policy.")
    mesh.send(script.work(B, "failed", blames=[A]), script.work(B), script.work(B))
    mesh.send(script.remember(C, kind="c"), script.remember("Never.", kind="d"))
    decisions = {C: {"action": "retire"}, "Never.": {"action": "merge"}}
    script.regrade = lambda call: {
        "decisions": [
            {"lesson": call.lessons.index(lesson) + 1, "into": call.lessons.index(B) + 1, **one}
            for lesson, one in decisions.items()
        ]
    }
    mesh.regrade()
    mesh.send(script.reply("No.", "hold", "Too late."))
    path = tmp_path / "clerk.jsonl"
    path.write_bytes(command("export", "clerk").out.encode())
    return path


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_an_import_has_the_standing_and_the_history_of_its_export(mesh, script, command, exported):
    reviews = [[one["review"] for one in line["lessons"]] for line in lines(exported)]
    assert reviews == [["confirmed", "repeated"], ["retired"], ["unconfirmed"], ["unconfirmed"]]
    assert "Imported 4 new episodes" in command("import", "copy", exported, "--tenant", "new").out
    assert mesh.record("copy", "new") == mesh.record()
    assert mesh.learned("copy", "new") == mesh.learned()
    mesh.send(script.remember(C, kind="c", agent="copy", tenant="new"))
    assert mesh.live("copy", "new") == {A, B, "Too late."}
    assert "import" in command("audit").out


def test_importing_again_adds_only_what_is_new(mesh, script, command, exported):
    assert "holds all of this already" in command("import", "clerk", exported).out
    command("import", "copy", exported)
    mesh.send(script.work(B))
    exported.write_bytes(command("export", "clerk").out.encode())
    added = json.loads(command("import", "copy", exported, "--json").out)
    assert added == {"episodes": 0, "entries": 2}
    assert mesh.learned("copy") == mesh.learned()


def test_an_import_joins_what_the_agent_has_and_is_masked_anew(mesh, script, command, exported):
    mesh.send(script.work(B, agent="other"))
    exported.write_bytes(exported.read_bytes().replace(b"Too late.", b"Ask ann@example.com."))
    command("import", "other", exported)
    joined = mesh.learned("other")[B]
    assert (joined.review, joined.seen, mesh.lessons("other")[0][2]) == ("repeated", 5, 5)
    assert mesh.live("other") == {A, B, "Ask [email]."}


def test_a_file_as_people_save_it_imports_as_the_clean_one(mesh, command, exported):
    shuffled = reversed(exported.read_bytes().splitlines())
    exported.write_bytes(b"\xef\xbb\xbf" + b"\r\n\r\n".join(shuffled))
    command("import", "copy", exported)
    assert mesh.learned("copy") == mesh.learned()


def test_one_bad_line_is_named_and_nothing_is_imported(mesh, command, exported):
    good, before = exported.read_bytes(), mesh.stored_text()
    first = good.splitlines(keepends=True)[0]
    cut = json.loads(first)
    cut["history"] = [one for one in cut["history"] if one["entry"]["what"] == "confirmed"]
    for content, cause in [
        (good + b"{", "line 5: invalid JSON: EOF while parsing an object at column 1"),
        (good + b'{"id": "1", "agent": "clerk"}', "line 5: format: Field required"),
        (good.replace(b'"item":"', b'"item":"x', 1), "line 1: its history holds an id"),
        (json.dumps(cut).encode(), "line 1: its history names an episode that the file lacks"),
        (first.replace(b'"format":3', b'"format":4'), "line 1: format: "),
        (b"\n", "holds no episode"),
    ]:
        exported.write_bytes(content)
        assert cause in command("import", "copy", exported, status=1).err
    assert mesh.stored_text() == before


def test_an_unknown_agent_has_no_export(command):
    assert "has no agent named 'nobody'" in command("export", "nobody", status=1).err
