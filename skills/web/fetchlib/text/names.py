"""Find the sections that a name means.

A name is tried against ever looser tests, and the first test that any section passes decides. So
`retry` means the heading "Retry" if there is one, and only otherwise "Retry limits".
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from fetchlib.base.sections import LONGEST_TITLE, Section

_GOES_ON = r"\w|[.+-]\w|\W{1,3}(?:alpha|beta|rc|pre|dev)(?![a-z])"  # 5.6 in 5.6.1, or in 5.6 beta

_NEAREST = 10  # sections that a miss lists
_LEAST_LIKENESS = 0.4  # from 0 to 1

_Test = Callable[[Section], object]


def words_of(text: str) -> str:
    """Return the words in lower case, without punctuation but that of C++ and C#."""
    return " ".join(re.findall(r"[^\W_]+|(?<=\w)[+#]+", text.casefold()))


def unnumbered(words: str) -> str:
    return re.sub(r"^(?:\d+ )+", "", words)


def _is_owner(name: str, section: Section) -> bool:
    """A class is known by its own name, not by those of its bases. A heading may say more."""
    if section.is_entry and section.names:
        return any(re.split(r"[.:]", own)[-1] == name for own in section.names)
    return name in re.findall(r"[\w$]+", section.title)


def is_member(name: str, section: Section) -> bool:
    """`run` finds `subprocess.run`, and `Popen.wait` finds a `wait` under `Popen`."""
    owner, _, member = name.replace("::", ".").rpartition(".")
    if owner and member in section.names:
        owner = owner.rpartition(".")[2]
        if any(_is_owner(owner, above) for above in section.lineage()[:-1]):
            return True
    return any(own.endswith(("." + name, "::" + name)) for own in section.names)


def _outermost(found: list[Section]) -> list[Section]:
    """A section is not ambiguous with what it holds."""
    return found[:1] if all(section.start < found[0].end for section in found) else found


def _tests(name: str, in_part: bool) -> list[_Test]:
    words = words_of(name)
    bare = name.strip("`").removesuffix("()")
    is_number = bool(re.fullmatch(r"v?\d[\w.+-]*", name))
    token = re.escape(name.removeprefix("v").rstrip(".") if is_number else name)
    whole = re.compile(rf"(?i)(?<![\w.-])v?{token}(?!{_GOES_ON})")
    # 5.0 is no part of 15.0, nor Client.send of AsyncClient.send.
    opening = f" {words}" if is_number or re.search(r"\w(?:\.|::)\w", name) else words
    exact: list[_Test] = [
        lambda section: section.title == name and not section.is_entry,
        lambda section: is_number and whole.match(section.title.lstrip("[")),
        lambda section: bare in section.names or name in section.terms,
    ]
    close: list[_Test] = [
        lambda section: words_of(section.title) == words,
        lambda section: unnumbered(words_of(section.title)) == words,
        lambda section: is_member(bare, section),
    ]
    partial: list[_Test] = [
        lambda section: whole.search(section.title) and not section.is_entry,
        lambda section: opening in f" {words_of(section.title)}" and not section.is_entry,
        lambda section: opening in f" {words_of(section.title)}",
    ]
    if not words:
        return exact
    return exact + close + partial if in_part else exact + close


def _best_matches(sections: Sequence[Section], name: str, in_part: bool) -> list[Section]:
    for test in _tests(name.strip(), in_part):
        found = list(filter(test, sections))
        if found:
            return _outermost(found)
    return []


def named(sections: Sequence[Section], name: str, in_part: bool) -> list[Section]:
    """Return the sections that match best. `Parent > Child` narrows the choice.

    With `in_part`, a part of a title is enough where nothing matches better.
    """
    found = _best_matches(sections, name, in_part)
    if found or ">" not in name:
        return found
    *parents, child = name.split(">")
    within = [
        section
        for section in sections
        if all(words_of(parent) in words_of(" ".join(section.path()[:-1])) for parent in parents)
    ]
    return _best_matches(within, child, in_part)


def _pairs(words: str) -> set[str]:
    """Return each two letters that follow one another, which a slip of the pen mostly keeps."""
    return {f" {words} "[at : at + 2] for at in range(len(words) + 1)}


def resembling(sections: Sequence[Section], name: str) -> list[Section]:
    """Return the sections whose names are nearest to one that none has, the nearest first."""
    wanted = _pairs(words_of(name))

    def likeness(section: Section) -> float:
        """How much of the name a title has counts most, and then how little else it has."""
        spellings = [section.label or section.title, *section.terms[1:3], *section.names[:3]]
        if section.parent and section.names:
            spellings.append(f"{''.join(section.parent.names[-1:])} {section.names[-1]}")
        pairs = [_pairs(words_of(spelling[:LONGEST_TITLE])) for spelling in spellings]
        return max(len(wanted & own) / (0.8 * len(wanted) + 0.2 * len(own)) for own in pairs)

    scores = {section: likeness(section) for section in sections}
    least = max(_LEAST_LIKENESS, 0.7 * max(scores.values(), default=0))
    near = [section for section in sections if scores[section] >= least]
    return sorted(near, key=lambda section: -scores[section])[:_NEAREST]


def only_operation(found: Sequence[Section]) -> Section | None:
    return found[0] if len(found) == 1 and found[0].is_operation else None
