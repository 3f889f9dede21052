from pathlib import Path
from subprocess import check_output

FOLDER = Path(__file__).parent


def dump(url):
    """Plain statements, with none of psql's own commands and no setting of one server version."""
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"]
    lines = check_output(["pg_dump", *options, "--exclude-table-data=leases", url], text=True)
    kept = (one for one in lines.splitlines() if one and not one.startswith(("--", "\\", "SET ")))
    return "".join(f"{one}\n" for one in kept)
