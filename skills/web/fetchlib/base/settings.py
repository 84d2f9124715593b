"""Settings from the environment, else from the settings file, which is never executed."""

from __future__ import annotations

import os
import re

from fetchlib.base import urls
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import USAGE, Failure

KNOWN = (
    "SEARXNG_URL SEARXNG_PORT SEARXNG_TOKEN FIRECRAWL_API_URL FIRECRAWL_API_KEY FIRECRAWL_PORT "
    "WEBTOOLS_HOST WEB_SEARCH_LIMIT WEB_SEARCH_VIA WEB_FETCH_MAX_CHARS WEB_FETCH_ALLOW "
    "WEB_FETCH_BROWSER WEB_GITHUB_TOKEN WEB_CONTACT SSL_CERT_FILE HTTP_PROXY HTTPS_PROXY NO_PROXY "
    "http_proxy https_proxy no_proxy WEB_SEARCH_FALLBACK TAVILY_API_KEY EXA_API_KEY "
    "PARALLEL_API_KEY BRAVE_API_KEY BRAVE_SEARCH_API_KEY"
).split()
_OUR_PREFIXES = ("SEARX", "FIRECRAWL", "WEBTOOL", "WEB_FETCH", "WEB_SEARCH", "WEB_GIT", "WEB_CONTA")
# How alike a name must be to a known one. The environment holds other programs' names too.
_ALIKE_IN_FILE = 0.7  # as difflib measures it, from 0 to 1
_ALIKE_IN_ENVIRONMENT = 0.85
_ENTRY = r"""(?x)
    (?:export\s+)? (\w+) \s*=\s*                     # export NAME =
    (?: "([^"]*)" | '([^']*)' | ([^\s"'\#].*?|) )    # a value in quotes, or bare, or none
    (?: (?<!\S)\#.* | \s+\#.* )?                     # a comment
"""
_LONGEST_ENTRY = 9999  # characters
_FIRECRAWL_CLOUD = "https://api.firecrawl.dev"


class FirecrawlServer(NamedTuple):
    base: urls.Url
    key: str
    setting: str  # the one that named it


def user_folder(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "web-skill")


class Settings:
    def __init__(self) -> None:
        self.path = os.path.join(user_folder("XDG_CONFIG_HOME", "~/.config"), "env")
        self.warnings: list[str] = []
        self._in_file: dict[str, str] = {}
        for number, entry in enumerate(map(str.strip, self._read().splitlines()), 1):
            place = f"line {number} of {self.path}"
            if match := re.fullmatch(_ENTRY, entry[:_LONGEST_ENTRY]):
                self._in_file[match[1]] = (match[2] or match[3] or match[4] or "").strip()
                self._check_name(match[1], place, _ALIKE_IN_FILE)
            elif entry and entry[0] != "#":
                self.warnings.append(f"ignored {place}: it is not KEY=value")
        for name in os.environ:
            if name.startswith(_OUR_PREFIXES):
                self._check_name(name, "the environment", _ALIKE_IN_ENVIRONMENT)

    def _read(self) -> str:
        try:
            with open(self.path, encoding="utf-8-sig") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except (OSError, UnicodeError) as error:
            cause = f"cannot read {self.path}: {getattr(error, 'strerror', 'it is not UTF-8')}"
            raise Failure(USAGE, cause, "Make it a readable UTF-8 file.") from None

    def _check_name(self, name: str, place: str, likeness: float) -> None:
        if name in KNOWN:
            return
        from difflib import get_close_matches

        for meant in get_close_matches(name.upper(), KNOWN, 1, likeness):
            self.warnings.append(f"{name} in {place} is not a setting; did you mean {meant}?")

    def get(self, *spellings: str) -> str:
        """The first value that is set under any of these names, or an empty string."""
        found = [os.environ.get(name, "").strip() for name in spellings]
        found += [self._in_file.get(name, "") for name in spellings]
        return next(filter(None, found), "")

    def source(self, name: str) -> str:
        """The setting and where it was set, for a message."""
        place = "the environment" if os.environ.get(name, "").strip() else self.path
        return f"{name} in {place}"

    def invalid(self, name: str, expected: str) -> Failure:
        return Failure(USAGE, f"{self.source(name)} must be {expected}", "Correct or remove it.")

    def number(self, name: str) -> int | None:
        value = self.get(name)
        if value and not re.fullmatch("[0-9]{1,12}", value):
            raise self.invalid(name, "a whole number")
        return int(value) if value else None

    def header_value(self, name: str) -> str:
        """A setting that is sent in a header."""
        value = self.get(name)
        if not (value.isascii() and value.isprintable()):
            raise self.invalid(name, "plain ASCII on one line")
        return value

    def _shared_box(self) -> str:
        """Firecrawl's URL on the host that WEBTOOLS_HOST names."""
        host = self.get("WEBTOOLS_HOST").rstrip("/")
        if host.count(":") > 1 and "[" not in host and "/" not in host:
            host = f"[{host}]"
        port = self.number("FIRECRAWL_PORT")
        if port is not None and not 0 < port <= 65535:
            raise self.invalid("FIRECRAWL_PORT", "a whole number from 1 to 65535")
        scheme = "" if "://" in host else "http://"
        return f"{scheme}{host}:{port or 3002}"

    def firecrawl(self) -> FirecrawlServer | None:
        key = self.header_value("FIRECRAWL_API_KEY")
        if " " in key:
            raise self.invalid("FIRECRAWL_API_KEY", "the key alone, without spaces")
        expected = "a URL such as http://127.0.0.1:3002"
        if self.get("FIRECRAWL_API_URL"):
            setting, address = "FIRECRAWL_API_URL", self.get("FIRECRAWL_API_URL")
        elif self.get("WEBTOOLS_HOST"):
            setting, address = "WEBTOOLS_HOST", self._shared_box()
            expected = "a host name without a port"
        elif key:
            setting, address = "FIRECRAWL_API_KEY", _FIRECRAWL_CLOUD
        else:
            return None
        try:
            url = urls.parse(address)
        except Failure:
            raise self.invalid(setting, expected) from None
        path = url.target.rstrip("/").removesuffix("/v1").removesuffix("/v2")
        return FirecrawlServer(url._replace(target=path), key, setting)
