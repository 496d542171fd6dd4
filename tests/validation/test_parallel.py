import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

JOB = """
import os, sys, time
from pathlib import Path
from pavelab import PavelabError
from pavelab.cli.workers import resumable

def work(task):
    Path(f"worker-{os.getpid()}").touch()
    time.sleep(0 if task < 4 else 600)

with resumable(Path(), 2, None) as workers:
    try:
        workers.run(work, 8, lambda done, doing: Path(f"done-{done}").touch())
    except PavelabError as error:
        sys.exit(str(error))
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("blow", "message"),
    [("ctrl-c", "Interrupted. Run the same"), ("worker", "worker process was killed"), ("parent", "")],
)
def test_no_process_is_left_behind(tmp_path, blow, message):
    # A test runner started in the background passes on an ignored SIGINT.
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{JOB}"
    job = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    children = []
    try:
        wait_until(lambda: (tmp_path / "done-0.5").exists() and len(list(tmp_path.glob("worker-*"))) == 2)
        children = psutil.Process(job.pid).children(recursive=True)
        if blow == "ctrl-c":
            os.killpg(job.pid, signal.SIGINT)
        elif blow == "worker":
            os.kill(int(next(tmp_path.glob("worker-*")).name.removeprefix("worker-")), signal.SIGKILL)
        else:
            job.kill()
        errors = job.communicate(timeout=120)[1].decode()
        wait_until(lambda: all(map(has_ended, children)))
    finally:
        for process in [job, *(child for child in children if not has_ended(child))]:
            process.kill()
    assert message in errors
    assert blow == "parent" or list((tmp_path / "unfinished-runs").glob("*.json"))


def test_a_worker_ends_with_its_parent_where_the_parents_id_never_changes():
    """As on Windows, where a launcher also stands between the two."""
    parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    code = f"from pavelab.validation.processes import _end_with; _end_with({parent.pid}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        assert worker.poll() is None
        parent.kill()
        parent.communicate()
        assert worker.wait(30) == 1
