"""`seasoned publish --wait` reports what became of the copy that it sent."""

import json
import signal
import threading

from tests.integration.service.desk import unique


def test_an_event_sent_again_is_reported_with_its_new_state(
    stack, desk, seasoned, monkeypatch, tmp_path
):
    for name in ("KAFKA_BOOTSTRAP", "KAFKA_GROUP", "MESH_PREFIX"):
        monkeypatch.setenv(f"SEASONED_{name}", stack.env[f"SEASONED_{name}"])

    def publish(*events):
        (file := tmp_path / unique("events")).write_text("\n".join(map(json.dumps, events)))
        report = json.loads(seasoned("publish", file, "--wait", "--json").out)
        return report["filed"], report["skipped"]

    blank, notice = desk.run("refund", ""), desk.run("refund", origin="notice")
    assert publish(blank, notice) == (0, 2)
    # The worker stands still for a moment, so that the old state is what the command first sees.
    stack.worker.process.send_signal(signal.SIGSTOP)
    threading.Timer(1.5, stack.worker.process.send_signal, [signal.SIGCONT]).start()
    assert publish(blank | {"output": "Refunded."}, notice) == (1, 1)
