"""Reads the roster file."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from seasoned.domain.errors import SeasonedError, describe
from seasoned.domain.roster import Roster

MAX_VALUES = 1_000_000
_CHARS_A_VALUE = 100


class _Loader(yaml.SafeLoader):
    """Names the line of each fault."""

    def __init__(self, stream: bytes) -> None:
        super().__init__(stream)
        self._values = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        """Counts what each alias stands for: ten nested ones can stand for billions of values."""
        event, before = self.peek_event(), self._values  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        if isinstance(event, yaml.AliasEvent):
            self._values += self._sizes.get(node, MAX_VALUES + 1)  # With no size, it holds itself.
        else:
            self._values += 1 + len(getattr(event, "value", "")) // _CHARS_A_VALUE
            self._sizes[node] = self._values - before
        if self._values > MAX_VALUES:
            problem = f"over the limit of {MAX_VALUES:,} values, with aliases written out"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        try:
            return super().construct_object(node, deep)
        except (ArithmeticError, LookupError, ValueError):
            problem = f"the value is no {node.tag.rpartition(':')[2]}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Refuses a key given twice: the later would silently undo an opt-out in the earlier."""
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"{key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


# The mesh's own tags (`!env`) and dates must not stop start-up from a key that is not ours. In a
# key of ours, such a tag fails validation with its path.
_Loader.add_multi_constructor("!", lambda *_: object())
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_roster(path: Path | None) -> Roster:
    if path is None:
        return Roster()
    try:
        data = yaml.load(path.read_bytes(), _Loader)
        if isinstance(data, dict | None):
            return Roster.model_validate(data or {})
        cause: str | None = "should be a mapping, with keys such as `manager` and `agents`"
    except OSError as error:
        cause = error.strerror
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        cause = f"{line}{error.problem}"
    except yaml.YAMLError:
        cause = "not UTF-8 text"
    except ValidationError as error:
        cause = describe(error)
    except ValueError:
        cause = "holds an escape that stands for no character"
    except RecursionError:
        cause = "nested too deeply"
    raise SeasonedError(f"roster {path}: {cause}")
