"""Tell from a body's own syntax that it stops short.

A body without a length or chunks ends when the connection does, whether or not all of it was sent.
`<main><p>The dose is 1` has left an element open, so its end is probably missing.
"""

from __future__ import annotations

import json
import re
from collections import Counter

from fetchlib.base import limits

_NEEDS_END_TAG = frozenset(
    b"a article aside blockquote code div dl figure footer form h1 h2 h3 h4 h5 h6 header main nav "
    b"ol pre section span svg table title ul".split()
)
_TOKEN = rb"""(?xs)
      <!-- .*? (?P<comment_end> --> | \Z )
    | <(?P<raw> script | style )\b .*? (?P<raw_end> </(?P=raw) | \Z )
    | <(?P<slash> /? ) (?P<name> [a-z][\w:-]* ) [^<>]*
"""


def _html_stops_short(html: bytes) -> bool:
    unclosed: Counter[bytes] = Counter()
    closed = set()
    for token in re.finditer(_TOKEN, html):
        if b"" in (token["comment_end"], token["raw_end"]):
            return True
        if token["slash"]:
            closed.add(token["name"])
        unclosed[token["name"]] += -1 if token["slash"] else 1
    if closed & {b"body", b"html"}:
        return False
    if b"head" in closed:
        return True  # an author who writes this optional end tag writes those too
    if any(unclosed[name] > 0 for name in _NEEDS_END_TAG):
        return True
    after_last_tag = html.rpartition(b">")[2]
    return b"<" in after_last_tag or not (b"\n" + after_last_tag).endswith((b"\n", b"."))


def _is_json(data: bytes) -> bool:
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return False
    return True


def stops_short(body: bytes, content_type: str) -> bool:
    """False where the syntax cannot tell, as in plain text."""
    kind = content_type.lower()
    if limits.is_pdf(body):
        return b"%%EOF" not in body[-limits.OPENING :]
    if "json" in kind and body.strip():
        last_record = body.rstrip().rpartition(b"\n")[2]  # of JSON Lines
        return not (_is_json(body) or (last_record[:1] == b"{" and _is_json(last_record)))
    if "xml" in kind and "html" not in kind:
        root = re.search(rb"<([A-Za-z][\w:.-]*)", body)
        return bool(root and b"</" + root[1] not in body and body.count(b"<") > 2)
    is_html = "html" in kind or (not kind and body.lstrip().startswith(b"<"))
    return is_html and _html_stops_short(body.lower())
