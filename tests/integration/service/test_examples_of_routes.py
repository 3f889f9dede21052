"""The OpenAPI document describes every route, and its examples work as they are printed."""

import json
import subprocess

import pytest

from seasoned.service.examples import EXAMPLES

# The shell variables that later examples use, and where an answer holds each.
IDS = {
    "remember": lambda answer: {"EPISODE_ID": answer["id"]},
    "list_lessons": lambda answer: {"LESSON_ID": answer["lessons"][0]["id"]},
    "list_regrades": lambda answer: {"JOB_ID": answer["jobs"][0]["id"]},
}


@pytest.fixture(scope="module")
def operations(stack):
    paths = stack.get("/openapi.json")["paths"].values()
    return {one["operationId"]: one for methods in paths for one in methods.values()}


def test_every_route_has_a_description_an_example_and_its_errors(operations):
    assert operations.keys() == EXAMPLES.keys()
    for name, operation in operations.items():
        assert operation["description"], name
        if "security" in operation:
            assert {"401", "403", "422", "429", "503"} <= operation["responses"].keys(), name
    assert "not the owner's" in operations["regrade"]["responses"]["403"]["description"]
    assert "an agent's" in operations["review_episode"]["responses"]["403"]["description"]


def test_the_examples_work_one_after_another(stack, operations):
    variables = stack.env | {"no_proxy": "127.0.0.1"}
    for name in EXAMPLES:
        (sample,) = operations[name]["x-codeSamples"]
        command = ["bash", "-uc", sample["source"] + " --silent --fail-with-body"]
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, (name, done.stdout, done.stderr)
        if name in IDS:
            variables |= IDS[name](json.loads(done.stdout))
