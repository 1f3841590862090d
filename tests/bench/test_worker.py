import psutil
import pytest

from lecturenets.bench.worker import Stopped, Worker
from tests.bench import jobs


@pytest.fixture(scope="module")
def worker():
    worker = Worker()
    yield worker
    worker.close()


def stop_of(worker, *job):
    received = []
    with pytest.raises(Stopped) as caught:
        received.extend(worker.run(*job))
    return caught.value, received


@pytest.mark.parametrize(
    ("too_large", "status", "note"),
    [(True, "refused", "It would need 5 cells."), (False, "failed", "KeyError: 'lost'")],
)
def test_an_error_is_reported_and_the_process_is_kept(worker, too_large, status, note):
    before = list(worker.run(jobs.pid))
    stop, _ = stop_of(worker, jobs.complain, too_large)
    assert (stop.status, stop.note) == (status, note)
    assert list(worker.run(jobs.pid)) == before


def test_a_job_past_its_time_is_killed(worker):
    stop, (pid,) = stop_of(worker, jobs.spin)
    assert (stop.status, stop.seconds) == ("over time", 0.1)
    assert not psutil.pid_exists(pid)


def test_a_job_past_its_memory_is_killed(worker):
    assert stop_of(worker, jobs.hoard)[0].status == "over memory"


def test_a_crash_keeps_what_was_sent_and_the_next_job_runs(worker):
    stop, received = stop_of(worker, jobs.die)
    assert (stop.status, received) == ("failed", [1])
    assert psutil.pid_exists(*worker.run(jobs.pid))
