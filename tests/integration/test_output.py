"""What a command writes to a pipe."""

import os
import select
import signal
import subprocess

from tests.support.stack import SEASONED


def test_an_interrupted_write_loses_nothing_though_python_is_told_not_to_buffer(tmp_path):
    text = "the parcel is late " * 8000 + "\n"  # more than a pipe holds
    (path := tmp_path / "text").write_text(text)
    env = os.environ | {"PYTHONUNBUFFERED": "1"}
    with (
        path.open() as given,
        subprocess.Popen([*SEASONED, "mask"], stdin=given, stdout=subprocess.PIPE, env=env) as mask,
    ):
        assert select.select([mask.stdout], [], [], 60)[0]
        mask.send_signal(signal.SIGSTOP)
        os.waitpid(mask.pid, os.WUNTRACED)
        mask.send_signal(signal.SIGCONT)
        assert len(mask.stdout.read()) == len(text)
