import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pavelab import PavelabError
from pavelab.validation.parallel import Workers
from pavelab.validation.processes import end_processes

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


@pytest.fixture
def once_a_helper_has_joined(tmp_path):
    """A function for tasks to call. In this process, it returns only when another process has called it."""
    here, mark = os.getpid(), tmp_path / "joined"
    end_processes()  # those of an earlier job
    yield lambda: wait_until(mark.exists) if os.getpid() == here else mark.touch()
    end_processes()


def test_this_process_and_its_helper_do_each_task_once(once_a_helper_has_joined):
    def work(task):
        once_a_helper_has_joined()
        return task, os.getpid()

    shares = []
    tasks, where = zip(*Workers(helpers=1).run(work, 500, lambda share, _: shares.append(share)), strict=True)
    assert tasks == tuple(range(500)) and shares == [done / 500 for done in range(1, 501)]
    assert os.getpid() in where and len(set(where)) == 2


def test_a_helpers_error_is_raised_here_and_the_next_job_runs(once_a_helper_has_joined):
    here = os.getpid()

    def work(task):
        once_a_helper_has_joined()
        if os.getpid() != here:
            raise PavelabError("Not there.")

    with pytest.raises(PavelabError, match="Not there"):
        Workers(helpers=1).run(work, 5)
    assert Workers(2).run(abs, 3) == [0, 1, 2]


def test_a_short_job_does_not_wait_for_a_helper(tmp_path):
    code = """
from pathlib import Path
from pavelab.cli.workers import resumable
from pavelab.validation.parallel import Workers
from pavelab.validation.processes import processes

Path("stuck.py").write_text("import time; time.sleep(600)")
processes(1, ["stuck"])
with resumable(Path(), None, None):
    print(Workers(helpers=1).run(abs, 3))
"""
    ended = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (ended.stdout, ended.stderr) == ("[0, 1, 2]\n", "")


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
