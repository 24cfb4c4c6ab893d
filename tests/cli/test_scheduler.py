"""`--scheduler`, with a real scheduler and two worker processes on loopback."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.models.toy import run
from turboparse.formats.pipes import dask

distributed = pytest.importorskip("distributed")

SETTINGS = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
SETTINGS["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **SETTINGS) as cluster,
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


def convert(toy, tmp_path, address):
    return run(
        "convert", toy / "dev.mrg", "--out-dir", tmp_path / "out", "--scheduler", address, status=1
    ).stderr


def test_a_folder_that_workers_do_not_see_is_an_error(client, toy, tmp_path, monkeypatch):
    """The probe is removed at once, as though it lay on another disk."""
    monkeypatch.setattr(dask, "_await_workers", lambda _: [*map(os.rmdir, tmp_path.glob("out/.turbo*"))])
    assert "a worker does not see this folder" in convert(toy, tmp_path, client.scheduler.address)


def test_another_version_on_the_cluster_is_an_error(client, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(dask, "__version__", "0.0.1")
    assert "the scheduler needs turboparse 0.0.1" in convert(toy, tmp_path, client.scheduler.address)


@pytest.fixture
def lone_scheduler(tmp_path):
    """A process of its own without workers, in which turboparse cannot be imported if the test asks."""
    started = []

    def start(preamble=""):
        code = f"""import sys, time, distributed; {preamble}
cluster = distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **{SETTINGS})
print(cluster.scheduler_address, flush=True); time.sleep(120)"""
        started.append(subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True))
        return started[0], started[0].stdout.readline().strip()

    yield start
    started[0].kill()
    started[0].communicate()


def test_no_workers_and_a_scheduler_that_dies(lone_scheduler, toy, tmp_path, monkeypatch):
    process, address = lone_scheduler()
    monkeypatch.setattr(dask, "WORKER_SECONDS", 0)
    assert "has no workers; start some" in convert(toy, tmp_path, address)
    monkeypatch.setattr(dask, "WORKER_SECONDS", 60)
    monkeypatch.setattr(dask, "CONNECT_SECONDS", 1)
    monkeypatch.setattr(dask.log, "warning", lambda *_: process.kill())
    assert "has failed or gone" in convert(toy, tmp_path, address)


def test_a_scheduler_without_turboparse(lone_scheduler, toy, tmp_path):
    _, address = lone_scheduler("sys.modules['turboparse'] = None")
    assert "the scheduler needs turboparse" in convert(toy, tmp_path, address)
