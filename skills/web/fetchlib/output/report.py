"""Write results as text or JSON, within the size that an agent's shell shows whole."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Sequence
from functools import cache

from fetchlib.base.records import Source
from fetchlib.base.sanitize import clean, defused, framed, one_line
from fetchlib.base.typed import Any, NamedTuple
from fetchlib.errors import Failure
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text.document import Document

# Both are a little under what pi shows, since it merges the diagnostics in.
MAX_BYTES = 26_500
MAX_LINES = 1950
# The status of a page that was to be saved.
SAVED = "saved"
ALREADY_SAVED = "already saved"
SKIPPED = "skipped"
_MOST_UNSHOWN = 30  # pages without an answer that each get a line
_LEAST_USEFUL = 300  # characters of a page
_LONGEST_FIELD = 2000  # characters


class Result(NamedTuple):
    """One URL's outcome: a failure, a file, or a view of the page."""

    url: str
    failure: Failure | None = None
    source: Source | None = None
    document: Document | None = None
    view: View | None = None
    notes: Sequence[str] = ()
    setbacks: Sequence[str] = ()
    status: str = ""  # of a page that was to be saved
    path: str = ""


def _age(source: Source | None) -> int | None:
    if not source or not source.from_cache:
        return None
    return max(int(time.time() - source.fetched_at), 0)


def _duration(seconds: int) -> str:
    if seconds < 120:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"


def _of_age(result: Result) -> list[str]:
    """Return a note for a cached page that is printed without its header."""
    age = _age(result.source)
    return [] if age is None else [f"from a copy cached {_duration(age)} ago; --fresh asks again"]


def _outcome(result: Result) -> tuple[str, str]:
    if result.failure:
        return "failed", f"exit {result.failure.code}, {result.failure}"
    if result.status == SKIPPED:
        return SKIPPED, "the folder has its --max-sources"
    if result.view and result.view.beside_the_point:
        facts = [result.path, result.view.beside_the_point, *result.notes, *_of_age(result)]
        return "not shown", "; ".join(filter(None, facts))
    if result.view:
        return "read, no room to show", result.path
    if result.path and result.document:
        size = f"{result.path} ({len(result.document.text):,} chars)"
        return result.status, "; ".join([size, *result.notes])
    return result.status, result.path


def _brief(result: Result, limit: int, with_quote: bool) -> str:
    """Return the one line of a failure, of a saved page, or of a page that is not shown."""
    status, detail = _outcome(result)
    line = f"[{status}] {one_line(result.url, limit)}"
    if detail:
        line += f" -> {one_line(detail, limit)}"
    if with_quote and result.failure and result.failure.quoted:
        return f"{defused(line)}\n{framed(result.failure.quoted)}"
    return defused(line)


def _hint(part: Part, is_one_of_many: bool) -> str:
    if not part.next_flags:
        return part.hint
    action = "fetch this URL alone with" if is_one_of_many else "add"
    return f"{part.hint}; for more, {action} {part.next_flags}"


def _header(result: Result, is_one_of_many: bool) -> str:
    assert result.source and result.document
    source, document, age = result.source, result.document, _age(result.source)
    lines = [f"source: {one_line(source.final_url, _LONGEST_FIELD)}"]
    if is_one_of_many and result.url.partition("#")[0] != source.final_url.partition("#")[0]:
        lines.append(f"requested: {one_line(result.url, _LONGEST_FIELD)}")
    if result.path:
        lines.append(f"file: {one_line(result.path, _LONGEST_FIELD)}")
    if document.title:
        lines.append(f"title: {document.title}")
    facts = [f"via: {source.via}" + ("" if age is None else f", cached {_duration(age)} ago")]
    if document.author:
        facts.append(f"author: {document.author}")
    if document.published:
        facts.append(f"published: {document.published}")
    lines.append(" | ".join(facts))
    if document.next_page:
        lines.append(f"next page: {document.next_page}")
    return "\n".join(lines)


def _notes(result: Result, part: Part, is_one_of_many: bool) -> list[str]:
    of_view = result.view.notes if result.view else ()
    return list(filter(None, [*result.notes, *of_view, _hint(part, is_one_of_many)]))


def _has_moved_on(result: Result) -> bool:
    """Tell whether it moved or has a next page, which its header says even over no text."""
    assert result.source and result.document
    is_moved = result.url.partition("#")[0] != result.source.final_url.partition("#")[0]
    return is_moved or bool(result.document.next_page)


def _page(result: Result, part: Part, is_one_of_many: bool) -> str:
    body = _header(result, is_one_of_many) + "\n\n" + part.printed.strip("\n")
    notes = [f"[{defused(note)}]" for note in _notes(result, part, is_one_of_many)]
    is_empty = not (part.printed.strip() or is_one_of_many or _has_moved_on(result))
    if is_empty and notes:
        return "\n".join([*notes, *(f"[{note}]" for note in _of_age(result))])
    return "\n".join([framed(body), *notes])


def _record(result: Result, max_chars: int, is_one_of_many: bool) -> dict[str, Any]:
    source, document, failure = result.source, result.document, result.failure
    part = result.view.part(max_chars) if result.view else Part("", "")
    record: dict[str, Any] = {
        "url": result.url,
        "final_url": source.final_url if source else None,
        "title": document.title if document else "",
        "author": (document.author or None) if document else None,
        "published": (document.published or None) if document else None,
        "via": source.via if source else None,
        "content": part.content,
        "offset": part.offset,
        "next_offset": part.next_offset,
        "total_chars": len(document.text) if document else 0,
        "untrusted": True,
    }
    optional = {
        "next_page": document and document.next_page,
        "path": result.path,
        "status": result.status,
        "notes": max_chars and _notes(result, part, is_one_of_many),
        "error": failure and str(failure),
        "error_body": max_chars and failure and failure.quoted,
        "exit": failure and failure.code,
    }
    record.update({key: value for key, value in optional.items() if value})
    if result.view and result.view.matches is not None:
        record["matches"] = result.view.matches
    if _age(source) is not None:
        record["cache_age"] = _age(source)
    return record


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return clean(value) if isinstance(value, str) else value


def dumps(value: object) -> str:
    """The strings are cleaned first, since JSON's escapes would hide a control character."""
    return json.dumps(_cleaned(value), ensure_ascii=False)


def _fits(output: str) -> bool:
    return len(output.encode(errors="replace")) <= MAX_BYTES and output.count("\n") < MAX_LINES


def largest_that_fits(render: Callable[[int], str], low: int, high: int) -> str:
    """Return the output for the largest number that fits, or else for `low`."""
    output = render(high)
    if _fits(output):
        return output
    while high - low > 1 + low // 50:
        middle = (low + high) // 2
        if _fits(render(middle)):
            low = middle
        else:
            high = middle
    return render(low)


def as_json(results: Sequence[Result], selection: Selection) -> str:
    def render(max_chars: int) -> str:
        return dumps([_record(result, max_chars, len(results) > 1) for result in results])

    if selection.is_budgeted:
        return largest_that_fits(render, 0, selection.max_chars)
    return render(selection.max_chars)


def _is_only_unshown(result: Result) -> bool:
    """Tell whether a page has no answer, and nothing else must be said of it."""
    if not (result.view and result.view.beside_the_point and result.document):
        return False
    return not (result.notes or result.document.next_page)


def as_text(results: Sequence[Result], selection: Selection) -> str:
    is_one_of_many = len(results) > 1
    closing = []
    unshown = sum(map(_is_only_unshown, results))
    if selection.is_budgeted and unshown > _MOST_UNSHOWN:  # their lines would crowd out the answers
        results = [result for result in results if not _is_only_unshown(result)]
        reason = "no line holds the text" if selection.grep else "they match less, or not at all"
        closing.append(f"[not shown] {unshown} pages -> {reason}; --json lists them")
    count = len(results)

    @cache
    def page(index: int, max_chars: int) -> str:
        view = results[index].view
        assert view
        return _page(results[index], view.part(max_chars), is_one_of_many)

    def render(max_chars: int, shown: int = count, line_limit: int = _LONGEST_FIELD) -> str:
        parts = []
        for index, result in enumerate(results):
            view = result.view
            if view and index < shown and not (is_one_of_many and view.beside_the_point):
                parts.append(page(index, max_chars))
            else:
                parts.append(_brief(result, line_limit, with_quote=index < shown))
        if any(result.view for result in results[shown:]):
            parts.append("[Too many pages for one output: ask for fewer URLs, or use --save DIR]")
        return "\n".join(parts + closing)

    if not selection.is_budgeted:
        return render(selection.max_chars)
    # Pages shrink together. When too little is left of each, the last ones become one line, and
    # then the lines shrink.
    output = largest_that_fits(render, _LEAST_USEFUL, selection.max_chars)
    if not _fits(output):
        output = largest_that_fits(lambda shown: render(_LEAST_USEFUL, shown), 0, count)
    if not _fits(output):
        output = largest_that_fits(lambda limit: render(0, 0, limit), 10, _LONGEST_FIELD)
    return output
