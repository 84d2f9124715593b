"""Run work in daemon threads under a deadline.

A socket's timeout cannot stop a dripping server or a hung resolver.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from fetchlib.base.typed import Generic, TypeVar
from fetchlib.errors import UNAVAILABLE, UNREADABLE, Failure, TimedOut

AT_ONCE = 8  # jobs
PER_HOST = 4  # jobs
_GRACE = 0.05  # seconds, so that work which watches the deadline can give its own, better reason
_LOOK_EVERY = 0.25  # seconds
_LONGEST_WAIT_FOR_TURN = 2  # seconds
_BRIEF_WAIT = 0.02  # seconds; a server on this machine often answers within it
_TURN = threading.Lock()
# What Python says when it has no memory for a thread, or (in 3.11) for a call.
_ALSO_OUT_OF_MEMORY = [("can't start new thread",), ("error return without exception set",)]
_chores: dict[Callable[[], object], bool] = {}  # whether each has been started
T = TypeVar("T")


def wait_for_turn(deadline: float) -> float:
    """Return the seconds for which one job may wait for another."""
    return min(max(deadline - time.monotonic(), 0) / 4, _LONGEST_WAIT_FOR_TURN)


@contextmanager
def turn(deadline: float) -> Iterator[None]:
    """Do heavy work one job at a time, since Python cannot overlap it.

    A job that ends early frees its place and its memory. One that is slow is not waited for.
    """
    has_turn = _TURN.acquire(timeout=wait_for_turn(deadline))
    try:
        yield
    finally:
        if has_turn:
            _TURN.release()


def freeing_memory(work: Callable[[], T]) -> T:
    """Do work that may use up the memory, and free what it took before the error goes on.

    Python 3.9 aborts when a MemoryError passes through 16 calls while no memory is free.
    """
    try:
        return work()
    except MemoryError:
        pass  # leaving this block lets go of the work's frames
    gc.collect()
    raise MemoryError


def outcome_of(work: Callable[[], T]) -> T | Failure:
    try:
        return work()
    except Failure as failure:
        return failure.with_traceback(None)  # its frames would keep the page in memory
    except MemoryError:
        pass  # nothing can be made until the error lets go of its frames
    except Exception as error:  # one odd page must not cost the others, nor show a traceback
        if error.args not in _ALSO_OUT_OF_MEMORY:
            cause = f"an internal error ({type(error).__name__}) stopped the reading"
            return Failure(UNREADABLE, cause, "Try --raw, and report the URL.")
    gc.collect()
    cause = "the page is over this machine's memory limit"
    return Failure(UNREADABLE, cause, "Look for a smaller version.")


def later(seconds: float, chore: Callable[[], object]) -> threading.Timer:
    """Do a chore in the background unless it is cancelled first. It may fail, or never run."""
    timer = threading.Timer(seconds, outcome_of, [chore])
    timer.daemon = True
    with suppress(RuntimeError):  # there is no memory for a thread
        timer.start()
    return timer


def while_waiting(chore: Callable[[], object]) -> None:
    """Have a chore, such as loading a module, done once while the network keeps us waiting."""
    _chores.setdefault(chore, False)


def _do_chores() -> None:
    for chore in list(_chores):
        if not _chores[chore]:
            _chores[chore] = True
            chore()


@contextmanager
def waiting() -> Iterator[None]:
    """Mark a wait for the network. Unless it is brief, the chores are done meanwhile."""
    has_chores = not all(_chores.copy().values())
    timer = later(_BRIEF_WAIT, _do_chores) if has_chores else None
    try:
        yield
    finally:
        if timer:
            timer.cancel()


class Pool(Generic[T]):
    """Jobs under way, by number. Their outcomes come in the order in which they started.

    So the same jobs give the same order, however they are timed. Only a job that has run for
    `patience` seconds is passed by the others.
    """

    def __init__(self, patience: float = 0) -> None:
        self._patience = patience
        self._changed = threading.Condition()
        self._outcomes: dict[int, T | Failure] = {}
        self.started_at: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self.started_at)

    def _run(self, number: int, work: Callable[[], T]) -> None:
        outcome = outcome_of(work)
        with self._changed:
            self._outcomes[number] = outcome
            self._changed.notify()

    def start(self, number: int, work: Callable[[], T]) -> bool:
        """False where there is no memory for one more thread until another has ended."""
        try:
            threading.Thread(target=self._run, args=(number, work), daemon=True).start()
        except RuntimeError:
            return False
        self.started_at[number] = time.monotonic()
        return True

    def next_outcome(self, until: float) -> tuple[int, T | Failure] | None:
        """None if there is none by that time."""
        with self._changed:
            while True:
                now, wake = time.monotonic(), until
                for number, started in self.started_at.items():
                    if number in self._outcomes:
                        del self.started_at[number]
                        return number, self._outcomes.pop(number)
                    if now < min(started + self._patience, until):
                        wake = min(started + self._patience, until)
                        break
                if now >= until:
                    return None
                self._changed.wait(wake - now)


def run_all(
    jobs: Sequence[tuple[str, Callable[[], T]]],
    deadline: float,
    wanted: Callable[[], int] | None = None,
) -> Iterator[tuple[int, T | Failure]]:
    """Run (host, work) pairs and yield each index with its result as it ends.

    `wanted` says how many more results are of use. Only that many run, from the top of the list,
    and at zero the rest is left out. Work that has taken a third of the time gives up its place.
    """
    pool: Pool[T] = Pool()
    waiting = list(range(len(jobs)))
    patience = (deadline - time.monotonic()) / 3
    while (waiting or pool) and (now := time.monotonic()) < deadline + _GRACE:
        places = wanted() if wanted else len(jobs)
        if places <= 0:
            return
        held = sum(now - started < patience for started in pool.started_at.values())
        for index in waiting[: max(places - held, 0)]:
            host, work = jobs[index]
            at_host = sum(jobs[running][0] == host for running in pool.started_at)
            if len(pool) < AT_ONCE and at_host < PER_HOST and pool.start(index, work):
                waiting.remove(index)
        if ended := pool.next_outcome(min(deadline + _GRACE, now + _LOOK_EVERY)):
            yield ended
    for index in pool.started_at:
        yield index, TimedOut()
    if wanted and wanted() <= 0:
        return
    for index in waiting:
        remedy = "Raise --timeout, or give fewer URLs."
        yield index, Failure(UNAVAILABLE, "not started before the deadline", remedy)


def run_one(work: Callable[[], T], deadline: float) -> T:
    _, result = next(run_all([("", work)], deadline))
    if isinstance(result, Failure):
        raise result
    return result
