"""Parse a URL once, into the form that is checked, sent and shown."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from fetchlib.base.sanitize import one_line
from fetchlib.errors import REFUSED, Failure

_DEFAULT_PORTS = {"http": 80, "https": 443}
_MAX_LENGTH = 8000
_SAFE = "%/:?@!$&'()*+,;=[]~"
# Short values of `token` and `key` are mostly names of things, not secrets.
_SECRET_PARAMETER = (
    r"(?i)([?&](?:password|passwd|(?:client_)?secret|api[-_]?key|(?:access|auth|private)[-_]?token|[\w-]{0,20}signature)="
    r"|[?&](?:token|key|sig|x-amz-security-token)=(?=[^&#]{16}))[^&#]+"
)


def _without_secrets(text: str) -> str:
    return re.sub(_SECRET_PARAMETER, r"\1***", text) if "=" in text else text


class Url(NamedTuple):
    scheme: str
    host: str
    port: int
    target: str
    fragment: str = ""
    login: str = ""

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def address(self) -> str:
        """What is asked for: no login and no fragment."""
        return self.origin + self.target

    @property
    def shown(self) -> str:
        return _without_secrets(self.address)

    @property
    def has_credentials(self) -> bool:
        return bool(self.login) or self.shown != self.address

    def follow(self, reference: str) -> Url:
        """Where a redirect leads. The login comes along only within the origin."""
        try:
            url = parse(urljoin(self.address, reference.strip()))
        except ValueError:
            raise Failure(REFUSED, "redirected to a malformed URL", "Try another source.") from None
        except Failure as failure:
            raise Failure(REFUSED, f"redirected to {shown(reference)}: {failure.cause}", "Try another source.") from None
        return url._replace(login=url.login or (self.login if url.origin == self.origin else ""))


def shown(text: str) -> str:
    """Any text that was given as a URL, however malformed, made safe to print."""
    text = re.sub(r"^([a-zA-Z]+:/+)?(?:[^/?#]*|[^/:@\[]*:(?!\d*[/?#])[^@]*)@", r"\1", text.strip()[: 2 * _MAX_LENGTH])
    return one_line(_without_secrets(text), _MAX_LENGTH)


def parse(text: str) -> Url:
    def refuse(cause: str) -> Failure:
        return Failure(REFUSED, cause, "Give a whole URL, such as https://example.org/page")

    if len(text) > _MAX_LENGTH:
        raise refuse(f"the URL is over the limit of {_MAX_LENGTH:,} characters")
    try:
        parts = urlsplit(text.strip())
        if parts.scheme not in _DEFAULT_PORTS:
            raise refuse("only http and https URLs are read")
        host = unquote(parts.hostname or "").lower()
        host = host if host.isascii() else host.encode("idna").decode()
        port = _DEFAULT_PORTS[parts.scheme] if parts.port is None else parts.port
        target = quote(parts.path or "/", _SAFE, errors="surrogateescape")
        target += "?" + quote(parts.query, _SAFE, errors="surrogateescape") if parts.query else ""
    except ValueError:
        raise refuse("the URL is malformed") from None
    is_name = re.fullmatch(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?", host)
    if not (is_name or (":" in host and not host.strip("0123456789abcdef:."))) or not port or "\\" in parts.netloc:
        raise refuse("the URL is malformed")
    login = "" if parts.username is None else f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return Url(parts.scheme, host, port, target, unquote(parts.fragment), login)


def raw_file(url: Url) -> Url:
    """GitHub's page about a file is an application; the file itself is on another host."""
    if url.host not in ("github.com", "www.github.com"):
        return url
    match = re.match(r"(/[^/]+/[^/]+)/blob(/[^?]+)", url.target)
    return Url("https", "raw.githubusercontent.com", 443, match[1] + match[2], url.fragment) if match else url
