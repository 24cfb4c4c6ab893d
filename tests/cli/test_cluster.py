"""`--scheduler`, with a real scheduler and two worker processes on loopback."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.models.toy import run

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    settings["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_convert_relays_messages_and_resumes(client, toy, cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = "convert", toy / "dev.mrg", cases / "24-unbalanced.mrg", "--heads", "collins"
    remote = "--out-dir", "remote", "--scheduler", client.scheduler.address
    assert "24-unbalanced.mrg:2: the tree" in run(*job, *remote, status=1).stderr
    run(*job, "--on-error", "skip", "--out-dir", "local")
    assert "skipped 1 sentence" in run(*job, "--on-error", "skip", *remote).stderr
    assert files(tmp_path / "remote") == files(tmp_path / "local") != {}
    assert "2 of 2 files are finished" in run(*job, "--on-error", "skip", *remote, "--resume").stderr
    assert "finished" not in run(*job, "--on-error", "skip", "--root", "TOP", *remote, "--resume").stderr


def test_a_killed_worker_changes_no_byte(client, model, tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(16)]
    for number, path in enumerate(paths):
        path.write_text("The walk went the walk. The walk went.\n\n" * (300 + number))
    job = "parse", "-m", model("predicted"), "--from", "text", *paths, "--out-dir"
    run(*job, tmp_path / "local")
    victim = min(client.run(os.getpid).values())

    def kill_midway():
        deadline = time.monotonic() + 60
        while not files(tmp_path / "remote") and time.monotonic() < deadline:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        return len(files(tmp_path / "remote"))

    with ThreadPoolExecutor(1) as pool:
        finished = pool.submit(kill_midway)
        result = run(*job, tmp_path / "remote", "--scheduler", client.scheduler.address, "--report")
    assert 0 < finished.result() < len(paths)
    assert files(tmp_path / "remote") == files(tmp_path / "local")
    assert result.stderr.startswith("9,840 sentences")
