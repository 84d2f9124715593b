"""Parse a URL once, into the form that is checked, sent and shown."""

from __future__ import annotations

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

from fetchlib.base.sanitize import one_line
from fetchlib.base.secrets import MASK, masked_url
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import ELSEWHERE, REFUSED, Failure

MAX_LENGTH = 8000  # characters
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SAFE = "%/:?@!$&'()*+,;=[]~"
_LONGEST_NAME = 253  # characters
_LONGEST_LABEL = 63  # characters between two dots
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
# What stands between the scheme and an @, however malformed. `host:80/@me` has no login.
_LOGIN = r"""(?x)
    ^( (?: [^/?\#@]{0,200}? [a-zA-Z]:/+ )? )  # the scheme, with anything before it: <https://
    (?: [^/?\#]*                              # me:password
      | [^/:@\[]* : (?!\d*[/?\#]) [^@]* )     # me:pass/word
    @
"""
_BARE_HOST = r"(?:[\w-]+\.)+[^\W\d_][\w-]+(?::\d+)?(?:[/?#]\S*)?"  # example.org:8080/page
_TRACKING = frozenset(
    "fbclid gclid dclid gbraid wbraid msclkid yclid mc_cid mc_eid igshid srsltid ref_src "
    "_ga _hsenc _hsmi".split()
)


class Url(NamedTuple):
    scheme: str
    host: str
    port: int
    target: str  # the path and the query
    fragment: str = ""
    login: str = ""  # user:password

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> str:
        return self.target.partition("?")[2]

    @property
    def ending(self) -> str:
        """Such as `pdf`; empty where the last name has none."""
        name = self.path.rpartition("/")[2].lower()
        return name.rpartition(".")[2] if "." in name and name[-1].isalpha() else ""

    @property
    def route(self) -> str:
        """A fragment such as `#/guide`, by which an application tells its pages apart."""
        is_route = self.fragment.startswith(("/", "!")) and self.fragment != "/"
        return "#" + _quoted(self.fragment) if is_route else ""

    @property
    def address(self) -> str:
        """What is asked for: no login and no fragment."""
        return self.origin + self.target

    @property
    def shown(self) -> str:
        """The address with its secrets masked."""
        return masked_url(self.address)

    @property
    def has_credentials(self) -> bool:
        return bool(self.login) or masked_url(self.target + self.route) != self.target + self.route

    def follow(self, reference: str) -> Url:
        """Where a redirect leads. The login comes along only within the origin."""
        try:
            url = parse(joined(self.address, reference))
        except Failure:
            cause = "redirected to a URL that is malformed, or neither http nor https"
            raise Failure(REFUSED, cause, ELSEWHERE, shown(reference)[:300]) from None
        if url.origin == self.origin and not url.login:
            url = url._replace(login=self.login)
        return url._replace(fragment=url.fragment or self.fragment)


def shown(text: str) -> str:
    """Any text that was given as a URL, however malformed, made safe to print."""
    text = one_line(text[: 2 * MAX_LENGTH], 2 * MAX_LENGTH)
    if "@" in text:
        text = re.sub(_LOGIN, r"\1", text)
    return one_line(masked_url(text), MAX_LENGTH)


def joined(base: str, reference: str) -> str:
    """Return the address that a reference on a page means, or "" if either is malformed."""
    try:
        return urljoin(base, reference.strip())
    except ValueError:
        return ""


def _quoted(text: str) -> str:
    return quote(text, _SAFE, errors="surrogateescape")


def _is_host(host: str) -> bool:
    if ":" in host:
        return not host.strip("0123456789abcdef:.")
    name = host.removesuffix(".").replace(MASK, "x")  # a final URL is parsed again
    return len(name) <= _LONGEST_NAME and all(
        0 < len(label) <= _LONGEST_LABEL and not label.strip(_NAME_CHARACTERS)
        for label in name.split(".")
    )


def _split(text: str) -> Url:
    parts = urlsplit(text)
    host = unquote(parts.hostname or "").lower()
    if not host.isascii():
        host = host.encode("idna").decode()
    port = _DEFAULT_PORTS[parts.scheme] if parts.port is None else parts.port
    if not _is_host(host) or not port or "\\" in parts.netloc:
        raise ValueError(text)
    target = _quoted(parts.path or "/")
    if parts.query:
        target += "?" + _quoted(parts.query)
    login = ""
    if parts.username is not None:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return Url(parts.scheme, host, port, target, unquote(parts.fragment), login)


def parse(text: str) -> Url:
    text = text.strip()
    remedy = "Give a whole URL, such as https://example.org/page"
    if len(text) > MAX_LENGTH:
        raise Failure(REFUSED, f"the URL is over the limit of {MAX_LENGTH:,} characters", remedy)
    if not text[:6].lower().startswith(("http:", "https:")):
        if re.fullmatch(_BARE_HOST, text[:2000]):
            remedy = f"If it is a web address, write https://{shown(text)}"
        raise Failure(REFUSED, "only http and https URLs are read", remedy)
    try:
        return _split(text)
    except ValueError:
        raise Failure(REFUSED, "the URL is malformed", remedy) from None


def identity(text: str) -> str:
    """The same for every spelling of one page's URL. web_search.py has a copy."""
    address, _, fragment = text.strip().partition("#")
    address, _, query = address.partition("?")
    authority, _, path = address.split("://", 1)[-1].partition("/")
    kept = [pair for pair in query.split("&") if pair and not _is_tracking(pair)]
    route = fragment.rstrip("/") if fragment.startswith(("/", "!")) else ""
    spelling = f"{authority.lower()}/{path.rstrip('/')}?{'&'.join(kept)}#{route}"
    return unquote(spelling, errors="surrogateescape")


def _is_tracking(pair: str) -> bool:
    name = pair.partition("=")[0].lower()
    return name.startswith("utm_") or name in _TRACKING
