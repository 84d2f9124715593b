"""Write a file so that others see all of it or none of it."""

from __future__ import annotations

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes, mode: int = 0o666, durable: bool = True) -> None:
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
