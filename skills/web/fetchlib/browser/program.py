"""Which browser this machine has, and whether it may be used."""

from __future__ import annotations

import os
import shutil

from fetchlib.base.settings import Settings
from fetchlib.errors import NoBrowser

SETTING = "WEB_FETCH_BROWSER"
_ON_MACOS = ("Chromium", "Google Chrome")
_CANDIDATES = (
    *"chromium chromium-browser google-chrome google-chrome-stable chrome".split(),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS),
)
_INSTALL = "Chromium (Debian: apt install chromium) or Chrome"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def find(settings: Settings) -> str:
    """The program's full path."""
    named = settings.get(SETTING)
    if named.lower() == "off":
        remedy = f"To use one, remove that setting and install {_INSTALL}."
        raise NoBrowser(f"the browser is turned off by {settings.source(SETTING)}", remedy)
    if named:
        program = shutil.which(os.path.expanduser(named))
        if not program:
            raise settings.invalid(SETTING, "a Chromium or Chrome program that exists, or off")
        return os.path.abspath(program)
    program = next(filter(None, map(shutil.which, _CANDIDATES)), None)
    if not program:
        remedy = f"Install {_INSTALL}, or name its program in {SETTING}."
        raise NoBrowser("no browser is installed", remedy)
    if is_root():
        cause = "as root the browser would have no sandbox, so it is not used unasked"
        remedy = f"Run as another user; or, if the user accepts that, set {SETTING}={program}."
        raise NoBrowser(cause, remedy)
    return os.path.abspath(program)
