"""What a run has paid for, in a folder, so that it can resume."""

import json


class Saved:
    def __init__(self, folder):
        self._folder = folder

    def __contains__(self, name):
        return self._path(name).exists()

    def get(self, name, make):
        """The saved value. If there is none, `make` is called and its value is saved."""
        path = self._path(name)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(make()))
            partial.replace(path)
        return json.loads(path.read_text())

    def _path(self, name):
        return self._folder / f"{name}.json"
