"""Read a service's JSON, in which any field may be missing, null or of the wrong type."""

from __future__ import annotations

import json


class Reply:
    """A JSON value. Asking for what is not there gives an empty one, never an error."""

    def __init__(self, value: object = None) -> None:
        self.value = value

    @classmethod
    def parse(cls, data: bytes | str) -> Reply:
        try:
            return cls(json.loads(data))
        except (ValueError, RecursionError):
            return cls()

    def __getitem__(self, key: str) -> Reply:
        return Reply(self.value.get(key) if isinstance(self.value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def number(self) -> int | None:
        return self.value if type(self.value) is int else None

    @property
    def is_true(self) -> bool:
        return self.value is True

    @property
    def items(self) -> list[Reply]:
        return list(map(Reply, self.value)) if isinstance(self.value, list) else []

    @property
    def fields(self) -> dict[str, Reply]:
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return {key: Reply(value) for key, value in pairs}
