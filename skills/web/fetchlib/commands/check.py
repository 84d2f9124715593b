"""--check: what this node can do, and where each setting came from."""

from __future__ import annotations

import json
import os
import shutil
import time
from argparse import Namespace
from typing import NamedTuple

from fetchlib import VERSION
from fetchlib.backends.firecrawl import AccountRefused, Firecrawl
from fetchlib.base import jobs as parallel
from fetchlib.base.settings import Settings
from fetchlib.cache import Cache
from fetchlib.errors import UNAVAILABLE, Failure
from fetchlib.net.client import Network, explain
from fetchlib.pipeline import Routes

_PATIENCE = 10


class Finding(NamedTuple):
    ok: bool
    detail: str
    remedy: str = ""


def _firecrawl(firecrawl: Firecrawl | None, settings: Settings, timeout: float) -> Finding:
    if firecrawl is None:
        return Finding(True, "not configured, so pages are fetched directly")
    where = f"{firecrawl.base.shown} ({settings.source(firecrawl.setting)})"
    started = time.monotonic()
    deadline = started + min(timeout, _PATIENCE)
    try:
        # A scrape without a URL passes the key check and then fails validation, so it costs no credit.
        version, status, reply = parallel.run_one(lambda: firecrawl.call({}, deadline), deadline)
    except AccountRefused as failure:
        return Finding(False, f"{where} is reachable, but refused the key or account: {failure.cause}", failure.remedy)
    except Failure as failure:
        return Finding(
            False, f"{where} is unreachable: {failure.cause}", "Start it, or correct the setting; fetches go direct meanwhile."
        )
    if status not in (200, 400) or "success" not in reply:
        return Finding(
            False, f"{where} answered {firecrawl.complaint(status, reply)}", "Check the base URL and the server's log."
        )
    key = "key accepted" if firecrawl.key else "no key needed"
    return Finding(True, f"{where} is reachable, API {version}, {key}, {(time.monotonic() - started) * 1000:.0f} ms")


def _proxy(network: Network, settings: Settings) -> Finding:
    proxies = [f"{scheme} through {proxy.origin}" for scheme in ("http", "https") if (proxy := network.proxy(scheme))]
    exempt = settings.get("no_proxy", "NO_PROXY")
    return Finding(True, ", ".join(proxies) + (exempt and f", except {exempt}") if proxies else "none")


def _cache(cache: Cache) -> Finding:
    try:
        cache.prepare()
        sizes = [size for _, size, _ in cache.entries()]
    except OSError as error:
        return Finding(
            True, f"{cache.folder} is not writable ({error.strerror})", "Fetching works without it; or set XDG_CACHE_HOME."
        )
    return Finding(True, f"{cache.folder}, {len(sizes)} entries, {sum(sizes) / 2**20:.1f} MB")


def check(options: Namespace, settings: Settings) -> int:
    routes = Routes(options, settings, Network(settings))
    pdftotext = shutil.which("pdftotext")
    allowed = ", ".join(routes.guard.entries)
    findings = {
        "firecrawl": _firecrawl(routes.firecrawl, settings, options.timeout),
        "pdftotext": Finding(
            True, pdftotext or "not on PATH", "" if pdftotext else "To read PDFs, install it (Debian: poppler-utils)."
        ),
        "proxy": _proxy(routes.network, settings),
        "allow_list": Finding(
            True, f"{allowed} ({settings.source('WEB_FETCH_ALLOW')})" if allowed else "empty; private addresses are refused"
        ),
        "cache": _cache(routes.cache),
    }
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        blocked = explain(OSError())
        findings["network"] = Finding(False, blocked.cause, blocked.remedy)
    ok = all(finding.ok for finding in findings.values())
    if options.json:
        print(
            json.dumps(
                {"ok": ok, "version": VERSION, **{name: found._asdict() for name, found in findings.items()}}, ensure_ascii=False
            )
        )
    else:
        for name, finding in findings.items():
            print(f"{name.replace('_', '-')}: {finding.detail}" + (finding.remedy and f"\n  remedy: {finding.remedy}"))
    return 0 if ok else UNAVAILABLE
