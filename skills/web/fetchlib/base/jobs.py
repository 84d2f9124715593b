"""Run work in daemon threads under a deadline.

A socket's timeout cannot stop a dripping server or a hung resolver.
"""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure, TimedOut

AT_ONCE = 8
PER_HOST = 4
_GRACE = 0.05  # lets work that watches the deadline itself give its own, better reason
_LOOK_EVERY = 0.25
_LONGEST_WAIT_FOR_TURN = 2
_TURN = threading.Lock()
T = TypeVar("T")


@contextmanager
def turn(deadline: float) -> Iterator[None]:
    """Do heavy work one job at a time, since Python cannot overlap it.

    A job that ends early frees its place and its memory. One that is slow is not waited for.
    """
    left = max(deadline - time.monotonic(), 0)
    has_turn = _TURN.acquire(timeout=min(left / 4, _LONGEST_WAIT_FOR_TURN))
    try:
        yield
    finally:
        if has_turn:
            _TURN.release()


def outcome_of(work: Callable[[], T]) -> T | Failure:
    try:
        return work()
    except Failure as failure:
        return failure.with_traceback(None)  # its frames would keep the page in memory
    except MemoryError:
        cause = "the page is over this machine's memory limit"
        return Failure(UNREADABLE, cause, "Look for a smaller version.")
    except Exception as error:  # one odd page must not cost the others, nor show a traceback
        cause = f"an internal error ({type(error).__name__}) stopped the reading"
        return Failure(UNREADABLE, cause, "Try --raw, and report the URL.")


class _Pool:
    def __init__(self, jobs: Sequence[tuple[str, Callable[[], Any]]]) -> None:
        self._jobs = jobs
        self.finished: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        self.waiting = list(range(len(jobs)))
        self.started_at: dict[int, float] = {}  # of the jobs that are running

    def _work(self, index: int) -> None:
        self.finished.put((index, outcome_of(self._jobs[index][1])))

    def start(self, most: int) -> None:
        """Start those of the first `most` waiting jobs that the limits allow."""
        busy = Counter(self._jobs[index][0] for index in self.started_at)
        for index in self.waiting[:most]:
            host = self._jobs[index][0]
            if len(self.started_at) >= AT_ONCE or busy[host] >= PER_HOST:
                continue
            try:
                threading.Thread(target=self._work, args=(index,), daemon=True).start()
            except RuntimeError:  # no memory for one more thread until another has ended
                return
            busy[host] += 1
            self.waiting.remove(index)
            self.started_at[index] = time.monotonic()


def run_all(
    jobs: Sequence[tuple[str, Callable[[], T]]],
    deadline: float,
    wanted: Callable[[], int] | None = None,
) -> Iterator[tuple[int, T | Failure]]:
    """Run (host, work) pairs and yield each index with its result as it ends.

    `wanted` says how many more results are of use. Only that many run, from the top of the list,
    and at zero the rest is left out. Work that has taken a third of the time gives up its place.
    """
    pool = _Pool(jobs)
    patience = (deadline - time.monotonic()) / 3
    while (pool.waiting or pool.started_at) and (now := time.monotonic()) < deadline + _GRACE:
        places = wanted() if wanted else len(jobs)
        if places <= 0:
            return
        held = sum(now - started < patience for started in pool.started_at.values())
        pool.start(max(places - held, 0))
        try:
            index, result = pool.finished.get(timeout=min(deadline + _GRACE - now, _LOOK_EVERY))
        except Empty:
            continue
        del pool.started_at[index]
        yield index, result
    for index in pool.started_at:
        yield index, TimedOut()
    if wanted and wanted() <= 0:
        return
    for index in pool.waiting:
        remedy = "Raise --timeout, or give fewer URLs."
        yield index, Failure(UNAVAILABLE, "not started before the deadline", remedy)


def run_one(work: Callable[[], T], deadline: float) -> T:
    _, result = next(run_all([("", work)], deadline))
    if isinstance(result, Failure):
        raise result
    return result
