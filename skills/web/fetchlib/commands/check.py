"""--check: what this node can do, and where each setting came from."""

from __future__ import annotations

import shutil
from importlib import import_module

from fetchlib import VERSION
from fetchlib.backends import BACKENDS
from fetchlib.base.limits import MEGABYTE
from fetchlib.base.records import Finding
from fetchlib.base.settings import Settings
from fetchlib.cache import Cache
from fetchlib.commands import terminal
from fetchlib.commands.options import Options, read_settings, request_of
from fetchlib.context import Context
from fetchlib.errors import UNAVAILABLE, misuse
from fetchlib.net import diagnose, proxies
from fetchlib.output import report


def _pdftotext() -> Finding:
    program = shutil.which("pdftotext")
    if program:
        return Finding(True, program)
    return Finding(True, "not on PATH", "To read PDFs, install it (Debian: poppler-utils).")


def _proxy(settings: Settings) -> Finding:
    found = {scheme: proxies.configured(settings, scheme) for scheme in ("http", "https")}
    parts = [f"{scheme} through {proxy.origin}" for scheme, proxy in found.items() if proxy]
    exempt = settings.get("no_proxy", "NO_PROXY")
    if parts and exempt:
        parts.append(f"except {exempt}")
    return Finding(True, ", ".join(parts) or "none")


def _allow_list(context: Context) -> Finding:
    if not context.guard.entries:
        return Finding(True, "empty; private addresses are refused")
    origin = context.settings.source("WEB_FETCH_ALLOW")
    return Finding(True, f"{', '.join(context.guard.entries)} ({origin})")


def _cache(cache: Cache) -> Finding:
    if not cache.folder:
        remedy = "Fetching works without it; or set XDG_CACHE_HOME."
        return Finding(True, "neither the home nor the temp folder is writable", remedy)
    sizes = [size for _, size, _ in cache.entries()]
    return Finding(True, f"{cache.folder}, {len(sizes)} entries, {sum(sizes) / MEGABYTE:.1f} MB")


def _sandbox() -> Finding | None:
    if diagnose.in_codex_sandbox():
        blocked = diagnose.blocked_by_sandbox()
        return Finding(False, blocked.cause, blocked.remedy)
    if diagnose.in_anthropic_sandbox():
        detail = "Anthropic's sandbox lets only its allowed hosts be reached"
        return Finding(True, detail, diagnose.ANTHROPIC_REMEDY)
    return None


def _findings(context: Context) -> dict[str, Finding]:
    found = {
        backend.name: import_module(f"fetchlib.backends.{backend.name}").check(context)
        for backend in BACKENDS
    }
    found.update(
        pdftotext=_pdftotext(),
        proxy=_proxy(context.settings),
        allow_list=_allow_list(context),
        cache=_cache(context.cache),
        network=_sandbox(),
    )
    return {name: finding for name, finding in found.items() if finding}


def run(options: Options) -> int:
    context = Context(request_of(options), read_settings())
    if options.via == "firecrawl" and not context.settings.firecrawl():
        raise misuse("--via firecrawl needs FIRECRAWL_API_URL or FIRECRAWL_API_KEY")
    findings = _findings(context)
    ok = all(finding.ok for finding in findings.values())
    if options.json:
        parts = {name: finding._asdict() for name, finding in findings.items()}
        terminal.show(report.dumps({"ok": ok, "version": VERSION, **parts}))
    else:
        for name, finding in findings.items():
            terminal.show(f"{name.replace('_', '-')}: {finding.detail}")
            if finding.remedy:
                terminal.show(f"  remedy: {finding.remedy}")
    return 0 if ok else UNAVAILABLE
