"""Choose releases by a range of versions, such as `4.21.2..5.1.0`, or by a question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy

from fetchlib.base.sections import Section
from fetchlib.base.typed import NamedTuple
from fetchlib.text.releases import Release, shape_of
from fetchlib.text.structure import SectionSet, Structure
from fetchlib.text.versions import Version, last_of, version_of, versions_in

# One end of a range: 1.2, v1.2.0-rc.1, 1.x or react@19.0.0.
_END = r"(?P<package>\S*?)[@ -]?v?(?P<version>\d+(?:\.\d+)*(?P<rest>[\w.~+* -]*))"
_OPEN_ENDS = ("", "latest", "head", "main", "master")
_BETWEEN = r"(?i)\W*(?:to|and|->|→|\.\.\.?|에서|부터)\W*v?"  # from 4.21 to 5.1


class End(NamedTuple):
    version: Version
    written: str
    package: str = ""


class Range(NamedTuple):
    """The releases after `after`, up to and including `last`. None leaves that end open."""

    after: End | None
    last: End | None

    def holds(self, version: Version) -> bool:
        is_new = not self.after or version > self.after.version
        return is_new and (not self.last or version <= self.last.version)


def _end(text: str) -> End | None:
    match = re.fullmatch(_END, text)
    if not match:
        return None
    written = match["version"]
    if match["rest"] in (".x", ".*"):
        return End(last_of(written), written, match["package"])
    found = versions_in(f"v{written}")
    return End(version_of(found[0]), written, match["package"]) if found else None


def range_of(name: str) -> Range | None:
    """Return None if the name is no range."""
    texts = [text.strip() for text in re.split(r"\.{2,3}", name)]
    if len(texts) != 2:
        return None
    ends = list(map(_end, texts))
    if not any(ends) or any(not end and t.lower() not in _OPEN_ENDS for end, t in zip(ends, texts)):
        return None
    first, second = ends
    if first and second and first.version > second.version:
        return Range(second, first)
    return Range(first, second)


def version_within(name: str, title: str) -> Version | None:
    """Return the first version in a title or a link, if the range `name` holds it."""
    found = versions_in(title)
    wanted = range_of(name) if found else None
    return version_of(found[0]) if wanted and wanted.holds(version_of(found[0])) else None


def _own_sections(chosen: Sequence[Release], every: Sequence[Release]) -> list[Section]:
    """Return their sections, each ending where the next release starts."""
    next_start = {one.section: later.section.start for one, later in zip(every, every[1:])}
    sections = []
    for release in chosen:
        section = release.section
        if next_start.get(section, section.end) < section.end:
            section = copy(section)
            section.end = next_start[release.section]
        sections.append(section)
    return sections


def _of_package(releases: Sequence[Release], wanted: Range) -> Sequence[Release]:
    """A monorepo lists the releases of several packages on one page."""
    package = next((end.package for end in wanted if end and end.package), "")
    shape = shape_of(package)
    if not shape:
        return releases
    own = [one for one in releases if one.shape == shape]
    own = own or [one for one in releases if one.shape.endswith(f" {shape}")]  # @scope/name
    names_packages = any(f"@{one.written}" in one.section.title for one in releases)
    return own if own or names_packages else releases


def _gaps(releases: Sequence[Release], wanted: Range) -> list[str]:
    """Say which part of the range the page lacks."""
    oldest = min(releases, key=lambda release: release.version)
    newest = max(releases, key=lambda release: release.version)
    listed = {release.version for release in releases}
    notes = []
    for end in filter(None, wanted):
        if end is wanted.after and end.version < oldest.version:
            notes.append(
                f"the page does not reach back to {end.written}: its oldest release is "
                f"{oldest.written}, so any before that are missing"
            )
        elif end.version in listed or end.written.endswith((".x", ".*")):
            continue
        elif end.version > newest.version:
            notes.append(f"the page does not reach {end.written}: its newest is {newest.written}")
        else:
            notes.append(f"the page has no release {end.written}, so it may lack others too")
    return notes


def group(every: Sequence[Release], name: str) -> SectionSet | None:
    wanted = range_of(name)
    if not (wanted and every):
        return None
    releases = _of_package(every, wanted)
    if not releases:
        return SectionSet([], "no release is of that package")
    chosen = [one for one in releases if wanted.holds(one.version)]
    ordered = [release.written for release in sorted(chosen, key=lambda one: one.version)]
    if len(chosen) > 1:
        summary = f"{len(chosen):,} releases, {ordered[0]} to {ordered[-1]}"
    else:
        summary = f"1 release, {ordered[0]}" if chosen else "no release is in that range"
    return SectionSet(_own_sections(chosen, every), summary, tuple(_gaps(releases, wanted)))


def may_go_on(every: Sequence[Release], last_page: int, name: str) -> bool:
    """Tell whether a further page may have more of a range. `last_page` is an offset.

    A page that has the start of the range may not be the last: a pre-release of 5.0 can be older
    than 4.21. So only a page whose releases are all outside the range, and past it, ends it.
    """
    wanted = range_of(name)
    if not wanted:
        return False
    releases = [one for one in _of_package(every, wanted) if one.section.start >= last_page]
    if not releases:  # those of other packages fill the page
        return True
    if every[0].version < every[-1].version and not every[0].is_post:  # oldest first
        return not wanted.last or any(one.version < wanted.last.version for one in releases)
    return not wanted.after or any(one.version > wanted.after.version for one in releases)


def releases_named(structure: Structure, question: str) -> list[Section]:
    """Return the releases whose versions a question names; for "4.2 to 5.0", those between.

    "5.1" means 5.1.0 and its pre-releases, or where the page has no such release, every 5.1.x.
    """
    found = versions_in(question)
    every = structure.releases if found else []
    if len(found) == 2 and re.fullmatch(_BETWEEN, question[found[0].end() : found[1].start()]):
        between = group(every, f"{found[0][0]}..{found[1][0]}")
        if between and between.sections:
            return between.sections
    chosen: set[Section] = set()
    for match in found:
        version = version_of(match)
        is_final = version == Version(version.numbers)
        same = [
            one
            for one in every
            if one.version == version or (is_final and one.version.numbers == version.numbers)
        ]
        same = same or [one for one in every if one.written.startswith(f"{match[0]}.")]
        chosen.update(release.section for release in same)
    return _own_sections([one for one in every if one.section in chosen], every)
