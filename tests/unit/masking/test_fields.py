import copy
import json
import pickle
from pathlib import Path

import pytest

from seasoned.masking import Masker

DATA = Path(__file__).resolve().parents[4] / "shared" / "data"
FIELDS = ("title", "input", "steps", "output", "failure")


def masked(**fields):
    return Masker().mask_fields(fields)[0]


def test_keys_say_what_values_are_and_the_structure_stays():
    given = {
        "reservation_id": "plain",
        "userId": 7,
        "amount": 48213977,
        "passengers": [{"first_name": "Ana", "dob": 19900102, "bags": 2, "vip": True}],
        "address": {"address1": "4 Elm St", "country": "PT", "type": "home"},
        "max_tokens": 4096,
        "token": None,
    }
    before = copy.deepcopy(given)
    assert masked(input=given)["input"] == {
        "reservation_id": "[reference]",
        "userId": "[reference]",
        "amount": 48213977,
        "passengers": [{"first_name": "[name]", "dob": "[date]", "bags": 2, "vip": True}],
        "address": {"address1": "[address]", "country": "[address]", "type": "home"},
        "max_tokens": 4096,
        "token": None,
    }
    assert given == before


def test_a_value_found_in_one_field_is_masked_in_all_in_any_case():
    result = masked(
        title="what about qwerty?",
        steps=[{"action": "look up QWERTY", "input": {"booking_id": "QwErTy", "name": "Ana Ruiz"}}],
        output="RUIZ was told; see /srv/ana_ruiz/qwerty.pdf",
    )
    assert result["title"] == "what about [reference]?"
    assert result["steps"][0]["action"] == "look up [reference]"
    assert result["output"] == "[name] was told; see /srv/[name]/[reference].pdf"


def test_a_value_is_found_among_many():
    people = [{"last_name": f"Ruiz{a}{b}"} for a in "abcdefghijkl" for b in "abcdefghijkl"]
    assert (
        masked(input=people, output="ask ruizkl, not ruizzz")["output"] == "ask [name], not ruizzz"
    )


def test_a_value_that_a_title_cuts_short_is_masked():
    result = masked(title="Write to ana.rui", input="Write to ana.ruiz@example.com today")
    assert result["title"] == "Write to [email]"


def test_found_values_are_masked_in_the_verdict_and_in_later_fields():
    masker = Masker()
    _, found = masker.mask_fields({"input": {"first_name": "张伟", "pin": 4921}})
    assert masker.mask("请告诉张伟: 4921 is wrong", found) == "请告诉[name]: [credential] is wrong"
    assert masker.mask("请告诉张伟") == "请告诉张伟"
    later, both = masker.mask_fields({"reply": "张伟", "input": {"surname": "Ruiz"}}, found)
    assert later["reply"] == "[name]"
    assert masker.mask("Ruiz 4921", both) == "[name] [credential]"
    assert masker.mask("ruiz", both) == "[name]"
    assert masker.mask("ruiz", found) == "ruiz"


def test_found_shows_no_value_and_cannot_be_stored():
    _, found = Masker().mask_fields({"input": "jo@example.com"})
    assert "example" not in f"{found!r} {found}"
    with pytest.raises(TypeError):
        pickle.dumps(found)


def test_private_keys_are_masked_and_none_is_lost():
    result = masked(output={"2024-01-02": 4, "2024-01-03": 9, "jo@example.com": {"n": 1}})
    assert result["output"] == {"[date]": 4, "[date 2]": 9, "[email]": {"n": 1}}


def test_the_events_own_field_names_are_not_hints():
    assert masked(name="Refund Policy", id="abc") == {"name": "Refund Policy", "id": "abc"}


@pytest.mark.parametrize(
    "kind",
    [
        "cancel_reservation",
        "tier_2_support",
        "w2_form",
        "form_1099",
        "401k_rollover",
        "reset_password",
        "rotate_api_key",
        "iso27001_audit",
        "orders.get_order_details",
        "Reset 2FA",
    ],
)
def test_kinds_and_actions_come_through_untouched(kind):
    hints = {"last_name": "Form", "queue_id": "tier_2_support", "handler_id": "cancel_reservation"}
    result = masked(kind=kind, steps=[kind, {"action": kind, "input": hints}])
    assert [result["kind"], result["steps"][0], result["steps"][1]["action"]] == [kind] * 3


def test_names_do_not_eat_ordinary_words():
    result = masked(
        input={"first_name": "Will", "middle_name": "May", "last_name": "Okafor"},
        output="Will you wait? We will call Will, who may leave. Will Okafor agreed.",
    )
    assert result["output"] == "Will you wait? We will call [name], who may leave. [name] agreed."


@pytest.mark.parametrize(
    ("value", "is_person"),
    [
        ({"name": "get_user"}, False),
        ({"name": "Desk Lamp", "price": 20}, False),
        ({"products": [{"name": "Desk Lamp"}]}, False),
        ({"event_name": "Board Meeting"}, False),
        ({"name": "Ana Ruiz"}, True),
        ({"name": "ana", "email": None}, True),
        ({"guests": [{"name": "ana"}]}, True),
        ({"name": {"first": "Ana"}}, True),
    ],
)
def test_a_name_is_masked_only_where_it_is_a_persons(value, is_person):
    assert ("[name]" in json.dumps(masked(input=value))) is is_person
    assert ("[name]" in masked(input=json.dumps(value))["input"]) is is_person


@pytest.mark.skipif(not DATA.exists(), reason="../shared/data is absent")
def test_no_private_value_of_the_recorded_runs_survives():
    lines = (DATA / "work-events.jsonl").read_text("utf-8").strip().split("\n")
    events = [json.loads(line) for line in lines]
    raw = [{name: event[name] for name in FIELDS if name in event} for event in events]
    results = [masked(**fields) for fields in raw]
    private = (DATA / "work-events.private.txt").read_text("utf-8").lower().strip().split("\n")

    def survivors(fields):
        text = json.dumps(fields, ensure_ascii=False).lower()
        return [value for value in private if value in text]

    assert len(survivors(raw)) > 700
    assert survivors(results) == []
    assert [[step["action"] for step in fields["steps"]] for fields in results] == [
        [step["action"] for step in fields["steps"]] for fields in raw
    ]


def test_a_products_code_stays_wherever_it_is_repeated_and_an_orders_does_not():
    fields, found = Masker().mask_fields(
        {
            "steps": [
                {"action": "list_products", "result": '{"Desk Lamp": "6817146515"}'},
                {"action": "get_order", "result": {"item_id": "2343503231", "id": "7731024556"}},
                {"action": "list_contacts", "result": '{"Night Shift": "4155550132"}'},
            ],
            "output": "Swapped 2343503231 for 6817146515 in 7731024556",
        }
    )
    assert fields["output"] == "Swapped 2343503231 for 6817146515 in [reference]"
    assert fields["steps"][2]["result"] == '{"Night Shift": "[reference]"}'
    assert Masker().mask("Never swap 2343503231", found) == "Never swap 2343503231"


def test_the_words_of_an_id_stay_in_the_error_that_names_them():
    methods = {"certificate_4856383": {"source": "certificate", "id": "certificate_4856383"}}
    error = "Error: certificate cannot be used to update reservation"
    fields, _ = Masker().mask_fields({"input": json.dumps(methods), "output": error}, numbered=True)
    assert fields["output"] == error
    assert fields["input"] == json.dumps(methods).replace("4856383", "[reference 1]")


@pytest.mark.parametrize(
    ("key", "value", "masked"),
    [
        ("file", "Helen_Marsh_passport.pdf", "[name]_passport.pdf"),
        ("file_name", "CV Maria Lopez.pdf", "CV [name].pdf"),
        ("status", "Waiting for Daniel Okafor", "Waiting for [name]"),
        ("destination", "12 Elm Street, Springfield", "[address], Springfield"),
        ("channel", "dm-maria.lopez", "dm-[name]"),
        ("product", "Ralph Lauren polo in blue", "Ralph Lauren polo in blue"),
        ("model", "Victoria", "Victoria"),
    ],
)
def test_a_key_that_names_a_thing_hides_no_person(key, value, masked):
    assert Masker().mask_fields({"input": {key: value}})[0] == {"input": {key: masked}}


@pytest.mark.parametrize(
    ("value", "masked"),
    [
        (["psql", "--password", "otterwick", "-v"], ["psql", "--password", "[credential]", "-v"]),
        (["sshpass", "-p", "otterwick", "ssh"], ["sshpass", "-p", "[credential]", "ssh"]),
        (["mkdir", "-p", "build"], ["mkdir", "-p", "build"]),
        ({"user": "mlopez", "owner": "pallets"}, {"user": "[name]", "owner": "pallets"}),
        ({"assignee": {"login": "tnguyen"}}, {"assignee": {"login": "[name]"}}),
        ({"login": "Failed"}, {"login": "Failed"}),
        ({"name": "Priya"}, {"name": "[name]"}),
        ("Ask @jsmith about @dataclass and @param.", "Ask @[name] about @dataclass and @param."),
        ("https://example.com/?n=Maria+Lopez", "https://example.com/?n=[name]"),
    ],
)
def test_a_commands_arguments_and_a_persons_handle_are_masked(value, masked):
    assert Masker().mask_fields({"input": value})[0] == {"input": masked}


def test_a_password_that_is_written_like_a_variable_is_masked_and_a_variable_is_not():
    masked, _ = Masker().mask_fields({"input": {"password": "$TRONGPASS", "token": "$API_TOKEN"}})
    assert masked["input"] == {"password": "[credential]", "token": "$API_TOKEN"}
