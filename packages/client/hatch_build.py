"""Builds `seasoned-client` from the modules of src/seasoned that `seasoned.client` imports.

They are installed under seasoned_client/, where the module seasoned.py finds them. So the import is
the same as with the full `seasoned`, yet the two share no file: both may be installed (Python then
prefers the full one's folder), and either may be uninstalled. Type checkers do not run seasoned.py,
and read a copy under seasoned-stubs/.
"""

import ast
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INSTALLED = "seasoned_client"


def imported_files(source):
    """The client's modules and all that they import. Only the full package serves MCP."""
    found, waiting = set(), [one for one in source.glob("client/*.py") if one.name != "mcp.py"]
    while waiting:
        if (file := waiting.pop()) in found or not file.is_file():
            continue
        found.add(file)
        waiting.append(file.parent / "__init__.py")
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "seasoned":
                module = source.joinpath(*node.module.split(".")[1:])
                for path in (module, *(module / one.name for one in node.names)):
                    waiting += [path.with_suffix(".py"), path / "__init__.py"]
    return found - {source / "__init__.py"}


class ClientFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        in_sdist = (root / "PKG-INFO").exists()
        source = root / INSTALLED if in_sdist else root.parents[1] / "src" / "seasoned"
        if not source.is_dir():
            raise FileNotFoundError("build seasoned-client inside a checkout of Seasoned")
        self.stubs = TemporaryDirectory()
        for file in imported_files(source):
            name = file.relative_to(source)
            build_data["force_include"][str(file)] = f"{INSTALLED}/{name}"
            stub = Path(self.stubs.name, name).with_suffix(".pyi")
            stub.parent.mkdir(exist_ok=True)
            shutil.copy(file, stub)
        if self.target_name == "wheel":
            Path(self.stubs.name, "py.typed").write_text("partial\n")
            build_data["force_include"][self.stubs.name] = "seasoned-stubs"
