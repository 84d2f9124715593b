"""The files of a unified diff.

A removed `-- note` and an added `++ note` look like the two lines that start a file. So the lines
of each hunk are counted off, as its header gives them: `@@ -1,2 +1,3 @@` has two old and three new.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from fetchlib.base.sections import Section, named_section
from fetchlib.text.structure import Structure

_FILE_OR_HUNK = r"""(?mx)
    ^ @@\ -\d+ (?: ,(?P<removed>\d{1,9}) )? \ \+\d+ (?: ,(?P<added>\d{1,9}) )? \ (?P<hunk>@@) .*\n
  | ^ (?: diff\ (?P<command>.*)\n (?: (?!diff\ ) [a-zA-Z].*\n ){0,8}    # index, mode, rename
        | (?= ---\ .*\n \+\+\+\ .*\n @@\  ) )
    (?: ---\ (?P<old>[^\t\n]*) .*\n \+\+\+\ (?P<new>[^\t\n]*) .*\n )?
"""
_NEXT_COMMIT = re.compile(r"(?m)^(?:From|commit) [0-9a-f]{40}")


def _letters(escapes: re.Match[str]) -> str:
    return bytes(int(digits, 8) for digits in escapes[0].split("\\")[1:]).decode(errors="replace")


def _path(written: str) -> str:
    """Git quotes a name that is not ASCII, and writes its bytes in octal."""
    path = re.sub(r"(?:\\[0-3][0-7]{2})+", _letters, written[:500].strip(' "'))
    return re.sub("^[ab]/", "", path)


def _end_of_hunk(header: re.Match[str]) -> int:
    """A hunk that has not the lines that it announces was edited by hand, and is not skipped."""
    text, position = header.string, header.end()
    old, new = int(header["removed"] or 1), int(header["added"] or 1)
    while position < len(text) and (old > 0 or new > 0):
        sign = text[position]
        old -= sign in "- \n"  # an editor may have trimmed the space of an empty line
        new -= sign in "+ \n"
        if sign not in "-+ \n\\" or min(old, new) < 0:
            return header.end()
        position = text.find("\n", position) + 1 or len(text)
    return position


def _file_headers(text: str) -> Iterator[re.Match[str]]:
    pattern = re.compile(_FILE_OR_HUNK)
    found = pattern.search(text)
    while found:
        if not found["hunk"]:
            yield found
        found = pattern.search(text, _end_of_hunk(found) if found["hunk"] else found.end())


def _changed_files(text: str) -> list[Section]:
    """Each answers to its path, to any tail of it, and to its path before a rename."""
    found = list(_file_headers(text))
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
