"""--download: write a response's bytes as they are, a piece at a time."""

from __future__ import annotations

import time

from fetchlib import hints
from fetchlib.backends import direct
from fetchlib.base import atomic, jobs, limits, urls
from fetchlib.base.typed import Any
from fetchlib.commands import read, terminal
from fetchlib.commands.options import Options
from fetchlib.context import Context
from fetchlib.errors import Failure
from fetchlib.formats.plain import media_type
from fetchlib.net.redirects import with_retries
from fetchlib.output import report


def _write(url: urls.Url, path: str, context: Context) -> dict[str, Any]:
    chain, size = direct.start_chain(url, context), 0
    # Some servers label a .gz file as compressed for transport, and it must stay a .gz file.
    is_packed = url.ending in ("gz", "tgz", "svgz")
    chain.wants_compression = not is_packed
    with atomic.user_file(path) as file, direct.opened(chain, "*/*") as response:
        if (response.length or 0) > limits.MAX_DOWNLOAD:
            raise limits.over(limits.MAX_DOWNLOAD)
        pieces = response.packed_pieces if is_packed else response.pieces
        for piece in pieces(limits.MAX_DOWNLOAD):
            size += len(piece)
            if size > limits.MAX_DOWNLOAD:
                raise limits.over(limits.MAX_DOWNLOAD)
            if time.monotonic() > context.request.deadline:
                raise TimeoutError
            with atomic.explained(path):  # or it would pass for an error of the network
                file.write(piece)
    kind = media_type(response.headers.get("content-type", ""))
    notes = [direct.MAY_BE_CUT] if response.may_be_cut else []
    if kind == "text/html" and not path.lower().endswith((".html", ".htm")):
        notes.append("the server sent a web page, which may not be the file that you want")
    return {
        "url": url.shown,
        "final_url": chain.final_url,
        "via": "direct",
        "path": path,
        "status": report.SAVED,
        "content_type": kind,
        "bytes": size,
        "notes": notes,
        "untrusted": True,
    }


def run(options: Options) -> int:
    path = options.download
    assert path is not None
    with read.session(options) as ([target], selection, context):
        deadline, url = context.request.deadline, None
        try:
            url = urls.parse(target.url)
            record = jobs.run_one(
                lambda: with_retries(lambda: _write(url, path, context), deadline), deadline
            )
        except Failure as failure:
            if url:
                failure.remedy = hints.next_step(url, failure, context.request)
            return read.print_results([read.failed(target.url, failure)], options, selection)
        finally:
            atomic.abandon()
    facts = f"{record['content_type'] or 'no type'}, {record['bytes']:,} bytes"
    line = f"[saved] {record['url']} -> {path} ({facts})"
    terminal.show(report.dumps([record]) if options.json else "; ".join([line, *record["notes"]]))
    return 0
