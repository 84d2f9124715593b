"""Convert pages in forked processes, so that a crawl can use more than one core.

A worker only saves time. Whatever goes wrong in one, be it an unreadable page, a lack of memory or
its death, the caller gets None and converts the page itself, so failures have one source.
"""

from __future__ import annotations

import json
import marshal
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from fetchlib.base import jobs
from fetchlib.pipeline import page
from fetchlib.text.document import Document, from_data, to_data

_WORKERS = 2  # processes; more would wait for the network
_LARGEST_PAGE = 2_000_000  # characters; two larger ones at once would take too much memory


def _serve(requests: int, replies: int) -> None:
    """Pages are converted in a thread, so that the end of the parent's pipe is seen at once."""
    reader, writer = open(requests, "rb"), open(replies, "wb")  # noqa: SIM115

    def answer(task: page.Task) -> None:
        reply = jobs.outcome_of(lambda: json.dumps(to_data(page.extracted(task))))
        marshal.dump(reply if isinstance(reply, str) else "null", writer)
        writer.flush()

    threading.excepthook = lambda _: os._exit(1)
    os.closerange(0, 3)  # whoever reads our output must not wait for a worker
    page.warm_up()
    while True:
        threading.Thread(target=answer, args=[page.Task(*marshal.load(reader))]).start()


class _Worker:
    def __init__(self) -> None:
        its_requests, requests = os.pipe()
        replies, its_replies = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.close(requests)
                _serve(its_requests, its_replies)
            finally:
                os._exit(0)
        os.close(its_requests)
        os.close(its_replies)
        self._writer, self._reader = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        self._is_sound = True

    def convert(self, task: page.Task) -> Document | None:
        if not self._is_sound:
            return None
        try:
            marshal.dump(tuple(task), self._writer)
            self._writer.flush()
            return from_data(json.loads(marshal.load(self._reader)))
        except (OSError, EOFError, ValueError, MemoryError):
            self._is_sound = False  # a part of a message may be left in its pipes
            return None


@contextmanager
def started() -> Iterator[None]:
    """Have workers meanwhile, on Linux with a second core. Forking is safe only before threads."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    workers: list[_Worker] = []
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def convert(task: page.Task, deadline: float) -> Document | None:
        if len(task.html) > _LARGEST_PAGE:
            return None
        try:
            worker = idle.get(timeout=jobs.wait_for_turn(deadline))
        except Empty:
            return None
        try:
            return worker.convert(task)
        finally:
            idle.put(worker)

    with suppress(OSError):  # no more processes are allowed
        while cores > 1 and threading.active_count() == 1 and len(workers) < _WORKERS:
            workers.append(_Worker())
            idle.put(workers[-1])
    page.convert_elsewhere = convert if workers else None
    try:
        yield
    finally:
        page.convert_elsewhere = None
        for worker in workers:
            with suppress(OSError):
                os.kill(worker.pid, signal.SIGKILL)
                os.waitpid(worker.pid, 0)  # a container's first process may collect no orphans
