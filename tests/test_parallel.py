import threading

import pytest
import scipy.linalg  # noqa: F401  For its own BLAS.
from threadpoolctl import threadpool_info, threadpool_limits
from writers import known_texts

import stylome
from stylome import parallel, progress

OWN = {3}


def threads(*_):
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def the_programs_setting_comes_back():
    with threadpool_limits(3, "blas"):
        yield
        assert threads() == OWN


@parallel.single_threaded_blas
class Task:
    def run(self, work):
        return work()


class Onlooker(progress.Watcher):
    def __init__(self):
        self.seen = set()

    def begin(self, title, total):
        self.seen |= threads()


def test_one_thread_lasts_as_long_as_the_outermost_call():
    assert Task().run(lambda: [Task().run(threads), threads()]) == [{1}, {1}]
    assert threads() == OWN
    with pytest.raises(ZeroDivisionError):
        Task().run(lambda: 1 / 0)


def test_only_a_large_step_outside_our_own_threads_gets_the_programs_back(monkeypatch):
    def step(size):
        with parallel.threaded_blas(size):
            return threads()

    monkeypatch.setattr(parallel, "cores", lambda: 2)
    assert Task().run(lambda: [step(1e6), step(1e12), threads()]) == [{1}, OWN, {1}]
    assert Task().run(lambda: parallel.each(step, [1e12, 1e12])) == [{1}, {1}]


def test_calls_that_overlap_may_end_in_any_order():
    started, may_end = threading.Event(), threading.Event()
    first = threading.Thread(target=Task().run, args=[lambda: (started.set(), may_end.wait(60))])
    first.start()
    assert started.wait(60)
    assert Task().run(lambda: (may_end.set(), first.join(), threads()))[-1] == {1}


def test_a_library_works_with_one_thread(tmp_path):
    with progress.watched_by(onlooker := Onlooker()):
        stylome.Library(tmp_path).add(*known_texts(["Ann", "Ben"], each=1))
    assert onlooker.seen == {1}


def test_an_estimator_works_with_one_thread():
    with progress.watched_by(onlooker := Onlooker()):
        stylome.Clusterer().cluster(known_texts(["Ann", "Ben"], each=2)[0])
    assert onlooker.seen == {1}


@pytest.mark.skipif(parallel.cores() < 2, reason="one core starts no threads")
def test_a_small_job_stays_in_the_callers_thread():
    def is_callers():
        return set(parallel.each(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}

    with parallel.threads_if(False), parallel.threads_if(True):
        assert is_callers()
    with parallel.threads_if(True):
        assert not is_callers()
