"""robots.txt by RFC 9309. urllib.robotparser takes the first rule, and knows no wildcards."""

from __future__ import annotations

import re
from urllib.parse import quote

from fetchlib.base.typed import NamedTuple

PRODUCT = "web-skill"
MAX_SIZE = 512 * 1024  # the RFC asks that at least 500 KiB be read
_PRINTABLE = "".join(map(chr, range(33, 127)))
_DELIMITERS = "/?&=#%"  # escaped, each means something else
_OPEN_END = "*"


def _plain(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    is_same = character in _PRINTABLE and character not in _DELIMITERS
    return character if is_same else escape[0].upper()


def _normal(text: str) -> str:
    """One spelling for rules and URLs alike. In a query's value, a slash is one either way."""
    text = re.sub("%([0-9a-fA-F]{2})", _plain, quote(text, _PRINTABLE, errors="replace"))
    start, sign, values = text.partition("=")
    return start + sign + values.replace("%2F", "/")


class _PathRule(NamedTuple):
    """Rules sort by rank: the longest is the greatest, and Allow wins a tie."""

    length: int
    allows: bool
    pieces: list[str]  # what stands between the wildcards

    def matches(self, target: str) -> bool:
        first, *others = self.pieces
        if not others:
            return target == first
        if not target.startswith(first):
            return False
        position = len(first)
        for piece in others[:-1]:
            position = target.find(piece, position)
            if position < 0:
                return False
            position += len(piece)
        return target.endswith(others[-1], position)


def _rule(pattern: str, allows: bool) -> _PathRule:
    is_anchored = pattern.endswith("$")
    whole = pattern[:-1] if is_anchored else pattern + _OPEN_END
    pieces = list(map(_normal, whole.split("*")))
    length = len("*".join(pieces)) + (1 if is_anchored else -len(_OPEN_END))
    return _PathRule(length, allows, pieces)


class Robots(NamedTuple):
    rules: list[_PathRule]
    sitemaps: list[str]

    def allows(self, target: str) -> bool:
        """`target` is a path with its query."""
        target = _normal(target)
        if target == "/robots.txt":
            return True
        return next((rule.allows for rule in self.rules if rule.matches(target)), True)


def _records(text: str) -> list[tuple[str, str]]:
    lines = re.split(r"\r\n?|\n", text[:MAX_SIZE].lstrip("\ufeff"))
    if len(text) > MAX_SIZE:
        lines.pop()  # a rule that is cut would reach further than it was meant to
    fields = (line.partition("#")[0].partition(":") for line in lines)
    return [(name.strip().lower(), value.strip()) for name, colon, value in fields if colon]


def parse(text: str) -> Robots:
    """The groups that name us count together. Only without any do those for `*` count."""
    groups: dict[str, list[_PathRule]] = {}
    agents: set[str] = set()
    has_rules = False
    sitemaps = []
    for name, value in _records(text):
        if name == "user-agent":
            if has_rules:
                agents, has_rules = set(), False
            agent = re.split(r"[^a-z_*-]", value.lower())[0]
            if agent in (PRODUCT, "*"):
                agents.add(agent)
                groups.setdefault(agent, [])
        elif name in ("allow", "disallow"):
            has_rules = True
            if not value:
                continue
            for agent in agents:
                groups[agent].append(_rule(value, name == "allow"))
        elif name == "sitemap":
            sitemaps.append(value)
    rules = groups.get(PRODUCT, groups.get("*", []))
    return Robots(sorted(rules, reverse=True), sitemaps)
