"""Find the releases of a changelog.

No two projects title them alike, but each keeps to its own way. So the titles that hold a version
are grouped by their *shape*, the words before the version, and a group whose versions run in one
direction is a series of releases:

    Changes with nginx 1.25.3      shape "changes with nginx": a series
      *) Bugfix: in TLS 1.3        shape "bugfix in tls": none
    Changes with nginx 1.25.2

A title is a heading, or a short line that stands apart.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fetchlib.base.sections import ENTRY_LEVEL, Section
from fetchlib.base.typed import NamedTuple
from fetchlib.markdown.headings import Heading
from fetchlib.markdown.read import post_facts
from fetchlib.text.versions import Version, version_of, versions_in

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".replace(" ", "|")
_DAYS = "mon|tue|wed|thu|fri|sat|sun"
_DATE_WORD = rf"(?:{_MONTHS}|{_DAYS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|\w*day)?"
# Words that any title of a release may have, so that they tell no shape from another.
_USUAL_WORD = rf"v|ver|versions?|release[sd]?|rev|st|nd|rd|th|{_DATE_WORD}|버전|릴리스|년|월|일"
_SURE_SIGN = r"(?i)\b(?:v\d|version|release|changes|버전|릴리스|(?:19|20)\d\d\b)"
_NUMBERED_THING = r"fig|figure|table|example|listing|section|chapter|step|exercise|rule|표|그림"
_REMARK = r"\b(?:added|changed|deprecated|removed|since|available|requires?|bump|updated?)\b"
_CHANGELOG = r"(?i)change|release|news\b|history|what.s new|변경|릴리스"
_PLAINLY_A_RELEASE = r"(?i)\b(?:(?:19|20)\d\d\b|v\d|(?<!in )version \d|release \d|\d\.\d+\.\d)"
_OPENING = 500  # characters that say what a text is
# The number of the section itself, in "E.1. Release 15.4".
_SECTION_NUMBER = (
    r"\W*(?:[A-Z]\.)?[\d.]+(?:(?<=\.)\s+(?=\D{1,30}\d\.\d)|\s+(?=(?:Release|Version) \d))"
)
_LEADS_TO = r"(?i)\W*(?:and|to|->|→)\W*v?"  # Changes between 3.0.1 and 3.0.2
_MAY_HAVE_VERSION = r"\d(?:\.\d|(?<=\b[vV]\d)|(?<=(?i:sion|ease|with) \d))"
_SHORT_LINE = r"\n( {0,8}[^\s|][^\n]{0,150})(?![^\n])"  # and no row of a table
_LATEST_VERSION = 73  # characters of such a line within which its version shows
_OVER_A_LIST = r"v?\d[^\s,]*(?<!\.)(?: \W.*)?\n *[-*+=]"  # "42.0", and below it " - a change"
_GIT_LOG = r"commit [0-9a-f]{40}"
_LONGEST_SHAPE = 6  # words
_LEAST_LINES = 3  # of a series whose titles are no headings
_PREFACE = 3000  # characters before the first release
_IN_ORDER = 0.7  # of neighbours; a fix for an older line of releases comes in between


class Release(NamedTuple):
    section: Section
    version: Version
    written: str  # the version, as the title spells it
    shape: str
    is_sure: bool  # the title says that it is a release, or says nothing else

    @property
    def is_post(self) -> bool:
        """Tell whether a site's reader wrote the title, as in `v2.1.0 · 2025-03-02`."""
        facts = post_facts(self.section.level, self.section.source)
        return bool(facts) and self.written in facts[0] and " " not in facts[0]


def shape_of(text: str) -> str:
    words = re.findall(r"\b[^\W\d_]\w*|(?<=\d)[가-힣]+", text.lower())
    return " ".join(word for word in words if not re.fullmatch(_USUAL_WORD, word))


def _as_release(section: Section) -> Release | None:
    number = re.match(_SECTION_NUMBER, section.title)
    title = section.title[number.end() :] if number else section.title
    found = versions_in(title)
    if not found:
        return None
    if len(found) > 1 and re.fullmatch(r"(?:19|20)\d\d\.\d\d\.\d\d", found[0][0]):
        del found[0]  # a date
    version = found[0]
    shape = shape_of(title[: version.start()])
    if len(found) > 1 and re.fullmatch(_LEADS_TO, title[version.end() : found[1].start()]):
        version = found[1]
    if shape.count(" ") >= _LONGEST_SHAPE or re.fullmatch(_NUMBERED_THING, shape):
        return None
    is_sure = bool(re.search(_SURE_SIGN, title)) or not shape_of(title[version.end() :])
    return Release(section, version_of(version), version[0], shape, is_sure)


def _is_series(releases: Sequence[Release], least: int) -> bool:
    """Numbered sections rise too, so a rising series needs a name or a sure sign."""
    versions = [release.version for release in releases]
    if len(set(versions)) < max(least, len(versions) / 2):
        return False
    pairs = list(zip(versions, versions[1:]))
    if sum(first >= second for first, second in pairs) >= len(pairs) * _IN_ORDER:
        return True
    is_rising = sum(first <= second for first, second in pairs) >= len(pairs) * _IN_ORDER
    sure = sum(release.is_sure or bool(release.shape) for release in releases)
    return is_rising and sure >= len(releases) * _IN_ORDER


def _among_headings(headings: Sequence[Section]) -> list[Release]:
    """Return the longest series, and the headings that stand in line with it."""
    numbered = [heading for heading in headings if re.search(_MAY_HAVE_VERSION, heading.source)]
    found = list(filter(None, map(_as_release, numbered)))
    posts = [release for release in found if release.is_post]
    if posts:  # in order of date, and perhaps of several packages
        return posts
    by_shape = defaultdict(list)
    for release in found:
        by_shape[release.shape].append(release)
    series = [group for group in by_shape.values() if _is_series(group, least=2)]
    if not series:
        return []
    main = max(series, key=lambda group: len(group) * (1 if group[0].shape else 2))
    level = sorted(release.section.level for release in main)[len(main) // 2]
    return [
        release
        for release in found
        if release.shape in ("", main[0].shape)
        or (release.is_sure and release.section.level == level)
    ]


def _is_remark(release: Release) -> bool:
    """Tell whether a line only mentions a version, or is a label of reStructuredText."""
    line = release.section.source
    rest = shape_of(release.section.title.partition(release.written)[2])
    if line.lstrip().startswith(("- ", "* ")) and release.shape and not release.is_sure:
        return True
    if line.endswith((".", ",")) and (len(line.split()) > _LONGEST_SHAPE or release.shape):
        return True
    if rest.count(" ") >= _LONGEST_SHAPE and release.shape and not release.is_sure:
        return True
    return line.startswith(".. ") or re.search(_REMARK, release.shape) is not None


def _lines_apart(text: str) -> Iterator[Heading]:
    """Yield the short lines with a version that follow a blank line or a rule, or head a list."""
    version = re.compile(_MAY_HAVE_VERSION)
    for line in re.finditer(_SHORT_LINE, "\n" + text):
        if not version.search(line[1], 0, _LATEST_VERSION):
            continue
        start = line.start()
        above = text[max(start - 200, 0) : max(start - 1, 0)].rpartition("\n")[2]
        is_apart = not re.search(r"\w", above) or above.startswith("```")
        if is_apart or re.match(_OVER_A_LIST, text[start : start + 200]):
            yield Heading(ENTRY_LEVEL, line[1], start, start + len(line[1]))


def _margin(release: Release) -> str:
    """Return the indentation and the signs that a line starts with."""
    source = release.section.source
    return source[: len(source) - len(source.lstrip(" *-+=#:"))]


def _among_lines(text: str, known: Sequence[Release], headings: Sequence[Section]) -> list[Release]:
    """Return the lines that form a series, or that go on with the `known` releases."""
    starts = {heading.start for heading in headings}
    versions = {release.version for release in known}
    lines = [line for line in _lines_apart(text) if line.start not in starts]
    if not known and len(lines) < _LEAST_LINES:
        return []
    groups = defaultdict(list)
    for release in filter(None, map(_as_release, lines)):
        if release.version not in versions and not _is_remark(release):
            groups[_margin(release), release.shape].append(release)
    series = [group for group in groups.values() if _is_series(group, _LEAST_LINES)]
    series.sort(key=len, reverse=True)
    # A series that starts far down is something else, such as the versions of a dependency.
    opens_text = any(group[0].section.start < max(_PREFACE, len(text) // 3) for group in series)
    if not (known or opens_text):
        return []
    main = known or series[0]
    in_line = [("" if known else _margin(main[0]), shape) for shape in ("", main[0].shape)]
    found = []
    for key, group in groups.items():
        if group in series and (key in in_line or _are_apart(group, main)):
            found += group
        elif key in in_line:
            found += [release for release in group if release.is_sure]
    return found


def _are_apart(some: Sequence[Release], others: Sequence[Release]) -> bool:
    """Tell whether one series ends before the other starts, as when a project changes its style."""
    is_before = some[-1].section.start < others[0].section.start
    return is_before or some[0].section.start > others[-1].section.start


def _holds(release: Release, later: Release) -> bool:
    """Tell whether a heading such as `5.0` stands over one such as `5.0.1`."""
    is_deeper = later.section.level > release.section.level
    return is_deeper and later.written.startswith(release.written + ".")


def _arrange(releases: Sequence[Release], headings: Sequence[Section]) -> None:
    """Set the levels so that each release holds its own headings, and no older release.

    Generators give a patch a lower heading than a major release, and "Bug Fixes" the same one.
    """
    if releases[0].is_post or any(map(_holds, releases, releases[1:])):
        return
    level = min(release.section.level for release in releases)
    first, last = releases[0].section.start, releases[-1].section.start
    inner_titles = set()
    for heading, following in zip(headings, [*headings[1:], None]):
        leads_a_series = following and following.is_release and heading.level < following.level
        is_inside = first < heading.start < last and not (leads_a_series and heading.level < level)
        if heading.is_release:
            heading.level = level
        elif is_inside or heading.title in inner_titles:
            heading.level = min(max(heading.level, level + 1), ENTRY_LEVEL - 1)
            inner_titles.add(heading.title)


def _without_repeats(releases: Sequence[Release]) -> Iterator[Release]:
    """The notes of a release often open with its title again."""
    last = None
    for release in releases:
        if not (
            last and last.version == release.version and last.section.level < release.section.level
        ):
            yield release
            last = release


def _is_changelog(text: str, releases: Sequence[Release]) -> bool:
    """Prices and ratings run in one direction too, so something more must speak of releases."""
    titles = [release.section.title for release in releases]
    plain = sum(re.search(_PLAINLY_A_RELEASE, title) is not None for title in titles)
    if 2 * plain > len(titles) or releases[0].section.start == 0:
        return True
    return re.search(_CHANGELOG, text[:_OPENING]) is not None


def find(text: str, headings: list[Section], is_ours: bool) -> list[Release]:
    """Return the releases in the order of the text, and make `headings` a tree of them.

    With `is_ours`, the text was HTML, whose releases are all headings or none.
    """
    releases = _among_headings(headings)
    if releases and not _is_changelog(text, releases):
        releases = []
    if is_ours:
        sign = re.search(rf"{_CHANGELOG}|\d\.\d", text[:_OPENING])
        may_have_lines = bool(sign) and not releases
    else:
        may_have_lines = not re.match(_GIT_LOG, text)
    if may_have_lines:
        lines = _among_lines(text, releases, headings)
        if not (releases or (lines and _is_changelog(text, lines))):
            return []
        levels = [one.section.level for one in releases]
        first = min((release.section.start for release in lines), default=0)
        above = [heading.level + 1 for heading in headings if heading.start < first]
        for release in lines:
            release.section.level = min(*(levels or above[-1:] or [1]), ENTRY_LEVEL - 2)
            headings.append(release.section)
        releases = sorted([*releases, *lines], key=lambda release: release.section.start)
        headings.sort(key=lambda heading: heading.start)
    releases = list(_without_repeats(releases))
    for release in releases:
        release.section.is_release = True
    if releases:
        _arrange(releases, headings)
    return releases
