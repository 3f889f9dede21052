"""Reads the roster file."""

from pathlib import Path

import yaml
from pydantic import ValidationError

from seasoned.domain.errors import SeasonedError, describe
from seasoned.domain.roster import Roster


class _Loader(yaml.SafeLoader):
    """Refuses a key given twice: the later would silently undo an opt-out in the earlier."""

    def compose_mapping_node(self, anchor: dict[object, yaml.Node]) -> yaml.MappingNode:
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
        cause = "a number that cannot be read"
    except RecursionError:
        cause = "nested too deeply"
    raise SeasonedError(f"roster {path}: {cause}")
