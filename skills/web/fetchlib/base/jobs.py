"""Run work in daemon threads under a deadline. A socket timeout cannot stop a dripping server or a hung resolver."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure
from fetchlib.net.client import TimedOut

AT_ONCE = 8
PER_HOST = 4
_GRACE = 0.05  # lets work that watches the deadline itself give its own, better reason
_TURN = threading.Lock()
T = TypeVar("T")


@contextmanager
def turn(deadline: float) -> Iterator[None]:
    """Do heavy work one job at a time. Python cannot overlap it, and a job that ends early frees its place and memory.

    A job that is slow to end is not waited for.
    """
    has_turn = _TURN.acquire(timeout=min(max(deadline - time.monotonic(), 0) / 4, 2))
    try:
        yield
    finally:
        if has_turn:
            _TURN.release()


def _outcome(work: Callable[[], T]) -> T | Failure:
    try:
        return work()
    except Failure as failure:
        return failure.with_traceback(None)  # its frames would keep the page in memory
    except MemoryError:
        return Failure(UNREADABLE, "the page is over this machine's memory limit", "Look for a smaller version.")
    except Exception as error:  # one odd page must not cost the others, nor show a traceback
        return Failure(
            UNREADABLE, f"an internal error ({type(error).__name__}) stopped the reading", "Try --raw, and report the URL."
        )


def run_all(
    jobs: Sequence[tuple[str, Callable[[], T]]], deadline: float, wanted: Callable[[], int] | None = None
) -> Iterator[tuple[int, T | Failure]]:
    """Run (host, work) pairs and yield each index with its result as it ends.

    `wanted` says how many more results are of use. Only that many run, from the top of the list, and at zero the rest
    is left out. Work that has taken a third of the time no longer holds its place.
    """
    finished: SimpleQueue[tuple[int, T | Failure]] = SimpleQueue()
    waiting = list(range(len(jobs)))
    running: dict[int, float] = {}
    patience = (deadline - time.monotonic()) / 3

    def work(index: int) -> None:
        finished.put((index, _outcome(jobs[index][1])))

    while (waiting or running) and (now := time.monotonic()) < deadline + _GRACE:
        room = wanted() if wanted else len(jobs)
        if room <= 0:
            return
        busy = Counter(jobs[index][0] for index in running)
        holding = sum(now - started < patience for started in running.values())
        for index in waiting[: max(room - holding, 0)]:
            if len(running) < AT_ONCE and busy[jobs[index][0]] < PER_HOST:
                try:
                    threading.Thread(target=work, args=(index,), daemon=True).start()
                except RuntimeError:  # no memory for one more thread; try again when another has ended
                    break
                busy[jobs[index][0]] += 1
                waiting.remove(index)
                running[index] = now
        try:
            index, result = finished.get(timeout=min(deadline + _GRACE - now, 0.25))
        except Empty:
            continue
        del running[index]
        yield index, result
    for index in running:
        yield index, TimedOut()
    for index in waiting if not wanted or wanted() > 0 else ():
        yield index, Failure(UNAVAILABLE, "not started before the deadline", "Raise --timeout, or give fewer URLs.")


def run_one(work: Callable[[], T], deadline: float) -> T:
    _, result = next(run_all([("", work)], deadline))
    if isinstance(result, Failure):
        raise result
    return result
