"""The files of a unified diff."""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.sections import Section, named_section
from fetchlib.text.structure import Structure

_FILE = (
    r"(?m)^(?:diff (?P<command>.*)\n(?:(?!diff )[a-zA-Z].*\n){0,8}|(?=--- .*\n\+\+\+ .*\n@@ ))"
    r"(?:--- (?P<old>[^\t\n]*).*\n\+\+\+ (?P<new>[^\t\n]*).*\n)?"
)
_NEXT_COMMIT = re.compile(r"(?m)^(?:From|commit) [0-9a-f]{40}")


def _letters(escapes: re.Match[str]) -> str:
    return bytes(int(digits, 8) for digits in escapes[0].split("\\")[1:]).decode(errors="replace")


def _path(written: str) -> str:
    """Git quotes a name that is not ASCII, and writes its bytes in octal."""
    path = re.sub(r"(?:\\[0-3][0-7]{2})+", _letters, written[:500].strip(' "'))
    return re.sub("^[ab]/", "", path)


def _changed_files(text: str) -> list[Section]:
    """Each answers to its path, to any tail of it, and to its path before a rename."""
    found = list(re.finditer(_FILE, text))
    headings = []
    for match, end in zip(found, [*(match.start() for match in found[1:]), len(text)]):
        sides = [side for side in (match["new"], match["old"]) if side and side != "/dev/null"]
        paths = list(map(_path, sides or re.split(r' (?="?[ab]/)', match["command"] or "")[-1:]))
        names = [path.split("/", cut)[-1] for path in paths for cut in range(path.count("/") + 1)]
        commit = _NEXT_COMMIT.search(text, match.end(), end)
        heading = named_section(1, paths[0], names, match.start(), match.end())
        heading.end = commit.start() if commit else end
        headings.append(heading)
    return headings


class DiffStructure(Structure):
    @cached_property
    def sections(self) -> list[Section]:
        return _changed_files(self.text)
