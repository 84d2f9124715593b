"""Settings from the environment, else from the settings file, which is parsed and never executed."""

from __future__ import annotations

import os
import re

from fetchlib.errors import USAGE, Failure

_ENTRY = r"""(?:export\s+)?(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'#].*?|))(?:(?<!\S)#.*|\s+#.*)?"""


def user_folder(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "web-skill")


class Settings:
    def __init__(self) -> None:
        self.path = os.path.join(user_folder("XDG_CONFIG_HOME", "~/.config"), "env")
        self.warnings: list[str] = []
        self._in_file: dict[str, str] = {}
        for number, entry in enumerate(map(str.strip, self._read().splitlines()), 1):
            if entry and entry[0] != "#":
                match = re.fullmatch(_ENTRY, entry[:9999])
                if match:
                    self._in_file[match[1]] = (match[2] or match[3] or match[4] or "").strip()
                else:
                    self.warnings.append(f"ignored line {number} of {self.path}: it is not KEY=value")

    def _read(self) -> str:
        try:
            with open(self.path, encoding="utf-8-sig") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", "it is not UTF-8")
            raise Failure(USAGE, f"cannot read {self.path}: {cause}", "Make it a readable UTF-8 file.") from None

    def get(self, *spellings: str) -> str:
        found = [os.environ.get(name, "").strip() for name in spellings] + [self._in_file.get(name, "") for name in spellings]
        return next(filter(None, found), "")

    def source(self, name: str) -> str:
        return f"{name} in {'the environment' if os.environ.get(name, '').strip() else self.path}"

    def invalid(self, name: str, expected: str) -> Failure:
        return Failure(USAGE, f"{self.source(name)} must be {expected}", "Correct or remove it.")

    def number(self, name: str) -> int | None:
        value = self.get(name)
        if value and not re.fullmatch("[0-9]{1,12}", value):
            raise self.invalid(name, "a whole number")
        return int(value) if value else None
