"""A few jobs under way, whose outcomes come in the order in which they started.

So the same site gives the same crawl, however its answers are timed. Only a job that is very slow
is passed by the others.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from fetchlib.base import jobs
from fetchlib.errors import Failure, TimedOut

_PATIENCE_SHARE = 1 / 6  # of the time; a large index page is slow, and worth waiting for
T = TypeVar("T")


class Window(Generic[T]):
    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._patience = (deadline - time.monotonic()) * _PATIENCE_SHARE
        self._changed = threading.Condition()
        self._started_at: dict[object, float] = {}
        self._outcomes: dict[object, T | Failure] = {}

    def __len__(self) -> int:
        return len(self._started_at)

    def _run(self, work: Callable[[], T]) -> None:
        outcome = jobs.outcome_of(work)
        with self._changed:
            self._outcomes[work] = outcome
            self._changed.notify()

    def start(self, work: Callable[[], T]) -> None:
        self._started_at[work] = time.monotonic()
        try:
            threading.Thread(target=self._run, args=(work,), daemon=True).start()
        except RuntimeError:  # no memory for one more thread
            self._run(work)

    def next_outcome(self) -> T | Failure:
        with self._changed:
            while True:
                now = time.monotonic()
                wake = self._deadline
                for work, started in self._started_at.items():
                    if work in self._outcomes or now >= self._deadline:
                        del self._started_at[work]
                        return self._outcomes.pop(work, TimedOut())
                    if now < started + self._patience:
                        wake = min(wake, started + self._patience)
                        break
                self._changed.wait(wake - now)
