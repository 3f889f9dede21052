"""The 200 basic multi-turn tasks of the Berkeley Function Calling Leaderboard, and its checker."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from uuid import uuid4

# The checker needs nothing else. The package's other requirements clash with the product's.
_PACKAGES = ("bfcl-eval==2026.3.23", "mpmath==1.3.0")
_HOME = Path(sys.prefix) / _PACKAGES[0].replace("==", "-")
_FILE = "BFCL_v4_multi_turn_base.json"
_KINDS = {
    "GorillaFileSystem": "file management",
    "VehicleControlAPI": "vehicle control",
    "TradingBot": "stock trading",
    "TravelAPI": "travel booking",
}
_JSON_TYPES = {"dict": "object", "float": "number"}
_lock = Lock()  # BFCL keeps its simulated systems, and the precision of its sums, in globals.


@dataclass(frozen=True)
class Task:
    id: str
    kind: str
    turns: list[str]
    tools: list[dict]
    gold: list[list[str]]
    """For each turn, the right calls, as Python."""
    entry: dict
    """The task as BFCL has it."""


def load_tasks():
    """Installs BFCL apart from the product, the first time."""
    files = _module("constants.executable_backend_config").MULTI_TURN_FUNC_DOC_FILE_MAPPING
    gold = {one["id"]: one["ground_truth"] for one in _read(f"possible_answer/{_FILE}")}
    return [
        Task(
            id=entry["id"],
            kind=next((_KINDS[one] for one in _KINDS if one in entry["involved_classes"]), "other"),
            turns=["\n".join(one["content"] for one in turn) for turn in entry["question"]],
            tools=[tool for one in entry["involved_classes"] for tool in _tools(files[one])],
            gold=gold[entry["id"]],
            entry=entry,
        )
        for entry in _read(_FILE)
    ]


class Attempt:
    """A fresh copy of a task's simulated systems, and the calls that were made on them."""

    def __init__(self, task):
        self._task = task
        self._name = f"attempt_{uuid4().hex}"
        self._turns = []

    def begin_turn(self):
        self._turns.append([])

    def call(self, name, arguments):
        """The tool's answer. BFCL evaluates a call as Python, so only literals may reach it."""
        if name not in (tool["function"]["name"] for tool in self._task.tools):
            return f"Error: there is no tool {name}"
        try:
            given = json.loads(arguments or "{}")
        except ValueError:
            given = None
        if not isinstance(given, dict) or not all(map(str.isidentifier, given)):
            return "Error: the arguments must be a JSON object of the tool's parameters"
        source = f"{name}({', '.join(f'{key}={value!r}' for key, value in given.items())})"
        self._turns[-1].append([source])
        entry = self._task.entry
        with _lock:
            [answer], _ = _checker("utils").execute_multi_turn_func_call(
                [source], entry["initial_config"], entry["involved_classes"], self._name, "task"
            )
        return answer

    def fault(self):
        """What BFCL's checker finds wrong once every turn is done, or None."""
        with _lock:
            checked = _checker("checker").multi_turn_checker(
                self._turns, self._task.gold, self._task.entry, "multi_turn_base", self._name
            )
        return checked.get("error_message")


def _checker(part):
    return _module(f"eval_checker.multi_turn_eval.multi_turn_{part}")


@cache
def _module(name):
    if not (_HOME / "bfcl_eval").exists():
        install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target", _HOME]
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *install, *_PACKAGES], check=True)
    if str(_HOME) not in sys.path:
        sys.path.append(str(_HOME))
    return import_module(f"bfcl_eval.{name}")


@cache
def _tools(file):
    return [
        {"type": "function", "function": {k: one[k] for k in ("name", "description", "parameters")}}
        for one in _read(f"multi_turn_func_doc/{file}", _with_json_type)
    ]


def _with_json_type(schema):
    named = schema.get("type")
    return schema | {"type": _JSON_TYPES.get(named, named)} if isinstance(named, str) else schema


def _read(file, hook=None):
    lines = (_HOME / "bfcl_eval/data" / file).read_text(encoding="utf-8").splitlines()
    return [json.loads(line, object_hook=hook) for line in lines]
