"""Valid events that are hard to mask: just under the limit, or just too small to be reduced."""

import json
import random

from seasoned.masking.reduction import WHOLE_CHARS

_SIZE = 1_000_000
_UNITS = (
    "password ",
    "order 1234 ",
    "12 34 ",
    "1-",
    "a@",
    "a=",
    "\\",
    "(",
    "[[",
    '"id":"',
    "<a>",
    "<td>pin</td>",
    "pin,id\n",
    "name|",
    "> 1234\n",
    "&amp;",
    "\x1b[0m",
    " -p x",
    "type 'a' ",
    "Ana ",
    "Dear Mr. A. ",
    "maria jose ",
    "1 Elm St ",
    "Via Roma 1 ",
    "1月",
    "密码",
    "密码是 ",
    "订单1234",
    "pin a b c d ",
)


def _repeated(unit, size=_SIZE):
    return unit * (size // len(json.dumps(unit, ensure_ascii=False)[1:-1].encode()))


def _step(n):
    return {"action": "look_up", "input": {"order_id": f"W{n:07}"}, "result": "The order is paid."}


def hard_events():
    """Each with its name."""
    word = random.Random(0)

    def words(count):
        return ["".join(word.choices("abdeiklmnorstu", k=7)).title() for _ in range(count)]

    nested = "x " * (_SIZE // 2 - 100)
    for _ in range(25):
        nested = [nested]
    inputs = {
        "35,000 keys named like passwords": {f"password_{n}": f"s{n}x" for n in range(35_000)},
        "a list of 90,000 integers": list(range(10_000_000, 10_090_000)),
        "240,000 empty lists": [[]] * 240_000,
        "lists 25 deep": nested,
        "40,000 email addresses": " ".join(f"user{n}@example.com" for n in range(40_000)),
        "110,000 different names": " ".join(words(110_000)),
        "a table of 30,000 people": "name,pin\n"
        + "".join(f"{name} Ruiz,{n + 1000}\n" for n, name in enumerate(words(30_000))),
        "JSON within a string": json.dumps([_step(n) for n in range(9000)]),
        "4,500 secrets, too few to reduce": {f"pin_{n}": f"s{n}x" for n in range(4500)},
        "11,000 names, too few to reduce": ", ".join(words(11_000)),
    }
    for unit in _UNITS:
        inputs[f"{unit!r} repeated"] = _repeated(unit)
        inputs[f"{unit!r} repeated, too short to reduce"] = unit * (
            (WHOLE_CHARS - 200) // len(unit)
        )
    run = {"responsibility": "refund", "input": "Refund it", "output": "Done"}
    for name, value in inputs.items():
        yield name, run | {"input": value}
    yield "10,000 ordinary steps", run | {"steps": [_step(n) for n in range(10_000)]}
    yield (
        "200 steps of 5 kB",
        run | {"steps": [_step(n) | {"result": " ".join(words(600))} for n in range(200)]},
    )
    yield (
        "a remember with 50,000 steps",
        {
            "type": "remember",
            "kind": "refund",
            "outcome": "worked",
            "lesson": "Check the receipt first.",
            "steps": [f"step_{n}" for n in range(50_000)],
        },
    )
