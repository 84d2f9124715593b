"""Recognise a page that only points to another: by a refresh, a frame or a line of script.

`<script>location = "/new"</script>` gives Pointer("/new"). No script is run: only a statement that
always runs and names a fixed address counts, and only on a stub, a page with next to no text.
"""

from __future__ import annotations

import re

from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import joined
from fetchlib.markup.parse.tokenizer import (
    OPAQUE,
    attributes,
    tokenize,
    unescape,
    unescape_attribute,
)

_HEAD = 100_000  # characters that are looked at
_STUB_TEXT = 300  # characters; with more, a page has something of its own to say
_FRAME_TEXT = 40  # beside a frame, even a sentence is content
_IMMEDIATE = 1  # seconds before a refresh that leaves even a page with text of its own
_LONGEST_DELAY = 60  # seconds; a longer one ends a session or turns a slide
_PLAIN_SCRIPT = 1500  # characters
_MOST_SCRIPTS = 5
_SMALLEST_FRAME = 50  # pixels
# Such as `5; url=/new`.
_REFRESH = r"(?is)\s*(\d{1,9})(?:\.\d*)?(?:\s*[;,]|\s)\s*(?:url\s*=)?(.*)"
# A whole statement, outside any function or condition, that goes to a fixed address.
_SCRIPT_REDIRECT = (
    r"(?:^|[;\n}])\s*(?:(?:window|document|top|self|parent)\.){0,2}location"
    r"""(?:(?:\.href)?\s*=\s*|\.(?:replace|assign)\(\s*)(["'])([^"'\n]{1,2000})\1"""
    r"(?:\s*\+\s*[\w.]*location\.(?:hash|search)){0,2}\s*\)?[ \t]*(?:[;,\n}]|$)"
)
# What may stand around it without making it conditional: a timer, `onload`, a comment.
_WRAPPER = (
    r"(?:window\.)?(?:setTimeout\s*\(|onload\s*=)\s*(?:function\s*\(\)|\(\)\s*=>)\s*\{?"
    r"|<!--|(?<![^\s;])/\*[\s\S]*?\*/"
)
# Such as `setTimeout("location = '/new'", 500)`.
_TIMER_OF_TEXT = r"""(?:window\.)?setTimeout\s*\(\s*(["'])(.*?)\1\s*,"""
_LONG_TIMER = r",\s*\d{6}|\*\s*60|60\s*\*"  # so many milliseconds are minutes
_MAIN_FRAME = "main|content|body|class|right"
_SIDE_FRAME = "nav|menu|toc|top|head|foot|left|list"
_NOT_SHOWN = ("noscript", "noframes", "template")
_NOT_TEXT = r"(?is)<(script|style|noscript)\b.*?(?:</\1[^<>]*>|\Z)|<[^<>]*>"


class Pointer(NamedTuple):
    reference: str
    other_frames: tuple[str, ...] = ()  # where the reference is to one frame of a set


class _Glance:
    """The start of a page, read only until it proves to have text of its own."""

    def __init__(self, html: str) -> None:
        self.text_size = 0
        self.refresh = ""
        self.base = ""
        self.scripts: list[str] = []
        self.frames: list[dict[str, str]] = []
        self.has_frameset = False
        hidden_by = ""
        for text, tag, inside in tokenize(html[:_HEAD]):
            if hidden_by:
                hidden_by = "" if tag == hidden_by and inside is None else hidden_by
                continue
            if inside is not None or tag not in OPAQUE:
                self.text_size += len(text.strip())
            elif tag == "script":
                self.scripts.append(text)
            if self.text_size > _STUB_TEXT:
                return
            if inside is not None:
                hidden_by = tag if tag in _NOT_SHOWN else ""
                self._note(tag, inside)
        if len(html) > _HEAD:
            self.text_size += _STUB_TEXT  # what was not read counts as text

    def _note(self, tag: str, inside: str) -> None:
        if tag == "meta" and "refresh" in inside.lower():
            attrs = attributes(inside)
            if attrs.get("http-equiv", "").lower() == "refresh":
                self.refresh = self.refresh or unescape_attribute(attrs.get("content", ""))
        elif tag in ("frame", "iframe"):
            self.frames.append(attributes(inside))
        elif tag == "base":
            self.base = self.base or unescape_attribute(attributes(inside).get("href", ""))
        elif tag == "frameset":
            self.has_frameset = True
        elif tag == "body" and "location" in inside:
            self.scripts.append(unescape_attribute(attributes(inside).get("onload", "")))


def rough_words(html: str) -> list[str]:
    """Return the words outside tags, scripts and styles, without the cost of parsing."""
    return unescape(re.sub(_NOT_TEXT, " ", html)).split()


def is_shown_frame(attrs: dict[str, str]) -> bool:
    """Tell a frame that a reader sees from a hit counter or a script's helper."""
    sizes = [attrs.get(name, "").removesuffix("px") for name in ("width", "height")]
    if any(size.isdecimal() and int(size[:9]) < _SMALLEST_FRAME for size in sizes):
        return False
    style = attrs.get("style", "").replace(" ", "").lower()
    if "hidden" in attrs or "display:none" in style or "visibility:hidden" in style:
        return False
    source = attrs.get("src", "").strip().lower()
    return bool(source) and not source.startswith(("about:", "javascript:", "data:"))


def _is_web(reference: str) -> bool:
    has_scheme = re.match(r"[a-zA-Z][\w+.-]*:", reference) is not None
    return not has_scheme or reference.lower().startswith(("http:", "https:"))


def _by_refresh(value: str, is_stub: bool) -> str:
    match = re.match(_REFRESH, value) if value else None
    if not match:
        return ""
    delay, reference = int(match[1]), match[2].strip(" '\"")
    if is_stub:
        return reference if delay <= _LONGEST_DELAY else ""
    return reference if delay <= _IMMEDIATE and _is_web(reference) else ""


def _by_script(script: str) -> str:
    # Runs of white space would make the patterns slow.
    lines = (" ".join(line.split()) for line in script.split("\n"))
    script = "\n".join(filter(None, lines))
    if re.search(_LONG_TIMER, script):
        return ""
    script = re.sub(_WRAPPER, ";", re.sub(_TIMER_OF_TEXT, r";\2;", script))
    match = re.search(_SCRIPT_REDIRECT, script)
    if not match or re.search(r"\b(?:if|else|function|catch|case)\b|=>", script[: match.end()]):
        return ""
    reference = match[2].replace("\\/", "/")
    return reference if _is_web(reference) else ""


def _by_frame(glance: _Glance) -> Pointer | None:
    frames = list(filter(is_shown_frame, glance.frames))
    is_lone_frame = len(frames) == 1 and glance.text_size <= _FRAME_TEXT
    if not frames or not (glance.has_frameset or is_lone_frame):
        return None
    if any("srcdoc" in attrs for attrs in frames):
        return None  # the page holds the frame's text itself

    def merit(attrs: dict[str, str]) -> int:
        name = f"{attrs.get('name', '')} {attrs.get('id', '')} {attrs['src'][-40:]}".lower()
        return bool(re.search(_MAIN_FRAME, name)) - bool(re.search(_SIDE_FRAME, name))

    def address(attrs: dict[str, str]) -> str:
        return _resolved(unescape_attribute(attrs["src"]), glance.base)

    main = max(reversed(frames), key=merit)
    if re.search("(?i)captcha|_Incapsula_|challenge", main["src"]):
        return None  # a bot wall, which the extractor names
    return Pointer(address(main), tuple(address(frame) for frame in frames if frame is not main))


def _resolved(reference: str, base: str) -> str:
    """A malformed reference stays, so that following it names the fault."""
    return reference and (joined(base.strip(), reference) or reference)


def pointer(html: str, refresh_header: str = "", refresh_only: bool = False) -> Pointer | None:
    glance = _Glance(html)
    is_stub = glance.text_size <= _STUB_TEXT and not refresh_only
    in_page = [_by_refresh(glance.refresh, is_stub)]
    if is_stub:
        plain = [
            code for code in glance.scripts if len(code) <= _PLAIN_SCRIPT and "location" in code
        ]
        in_page += map(_by_script, plain[:_MOST_SCRIPTS])
    reference = _by_refresh(refresh_header, is_stub)
    reference = reference or _resolved(next(filter(None, in_page), ""), glance.base)
    if reference:
        return Pointer(reference)
    return _by_frame(glance) if is_stub else None
