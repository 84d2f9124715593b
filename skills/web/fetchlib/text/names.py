"""Find the sections that a name means.

A name is tried against ever looser tests, and the first test that any section passes decides. So
`retry` means the heading "Retry" if there is one, and only otherwise "Retry limits".
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from fetchlib.base.sections import Section

_GOES_ON = r"\w|[.+-]\w|\W{1,3}(?:alpha|beta|rc|pre|dev)(?![a-z])"  # 5.6 in 5.6.1, or in 5.6 beta

_Test = Callable[[Section], object]


def words_of(text: str) -> str:
    """Return the words in lower case, without punctuation but that of C++ and C#."""
    return " ".join(re.findall(r"[^\W_]+|(?<=\w)[+#]+", text.casefold()))


def unnumbered(words: str) -> str:
    return re.sub(r"^(?:\d+ )+", "", words)


def is_member(name: str, section: Section) -> bool:
    """`run` finds `subprocess.run`, and `Popen.wait` finds a `wait` under `Popen`."""
    owner, _, member = name.replace("::", ".").rpartition(".")
    if owner and member in section.names:
        return owner.rpartition(".")[2] in " ".join(section.path()[:-1])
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
    opening = f" {words}" if is_number else words  # 5.0 is no part of 15.0
    exact: list[_Test] = [
        lambda section: section.title == name and not section.is_entry,
        lambda section: is_number and whole.match(section.title.lstrip("[")),
        lambda section: name in section.title.split(" · ")[1:],  # a post's fact, as "accepted" is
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


def resembling(sections: Sequence[Section], name: str) -> list[Section]:
    """Candidates for a name that none has: those with most of its words, or with it as a part."""
    wanted = set(words_of(name).split())
    texts = [words_of(" ".join([section.label, *section.terms])) for section in sections]
    shared = [sum(word in text for word in wanted) for text in texts]
    most = max(shared, default=0)
    found = [h for h, count in zip(sections, shared) if count == most and 2 * most > len(wanted)]
    return sorted(found, key=lambda section: len(section.title))


def only_operation(found: Sequence[Section]) -> Section | None:
    return found[0] if len(found) == 1 and found[0].is_operation else None
