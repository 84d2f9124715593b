"""Write a file so that others see all of it or none of it."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter

from fetchlib.base.sanitize import one_line
from fetchlib.errors import CANNOT_WRITE, Failure

_TEMPORARY_NAME = r"\.[0-9a-f]{16}\.tmp"
_unfinished: set[str] = set()


def _new_temporary(folder: str, mode: int) -> tuple[int, str]:
    """It is locked for as long as it is open, so that a sweep can tell it from a dead run's."""
    while True:
        path = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        if os.fstat(descriptor).st_nlink:
            return descriptor, path
        os.close(descriptor)  # swept just before it was locked


def sweep(folder: str) -> None:
    """Remove the temporary files of runs that were killed."""
    for name in os.listdir(folder):
        if name.endswith(".tmp") and re.fullmatch(_TEMPORARY_NAME, name):
            with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                os.unlink(file.name)


def abandon() -> None:
    """Remove the half files of threads that will not be waited for."""
    for path in list(_unfinished):
        with suppress(OSError):
            os.unlink(path)


@contextmanager
def replacing(path: str, mode: int = 0o666, durable: bool = True) -> Iterator[BufferedWriter]:
    """A file that takes the place of `path`, and its permissions, once it is written whole."""
    descriptor, temporary = _new_temporary(os.path.dirname(path), mode)
    _unfinished.add(temporary)
    try:
        with open(descriptor, "wb") as file:
            with suppress(FileNotFoundError):
                os.fchmod(descriptor, os.stat(path).st_mode & 0o777)
            yield file
            file.flush()
            if durable:
                os.fsync(descriptor)
            os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    finally:
        _unfinished.discard(temporary)


@contextmanager
def explained(path: str) -> Iterator[None]:
    """Turn an error of the disk into a Failure that names the user's path."""
    try:
        yield
    except OSError as error:
        cause = f"cannot write {one_line(path)}: {error.strerror}"
        remedy = "Free some space, or choose a place that you can write to."
        raise Failure(CANNOT_WRITE, cause, remedy) from None


@contextmanager
def user_file(path: str) -> Iterator[BufferedWriter]:
    """Replace a file that the user named, making its folder if need be."""
    with explained(path):
        target = os.path.realpath(path)
        if path.endswith(os.sep) or (os.path.exists(target) and not os.path.isfile(target)):
            raise OSError(0, "it is not a regular file")
        os.makedirs(os.path.dirname(target), exist_ok=True)
        sweep(os.path.dirname(target))
        with replacing(target) as file:
            yield file
