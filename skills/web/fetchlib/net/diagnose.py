"""Say why an exchange failed and what would help, without quoting the server."""

from __future__ import annotations

import errno
import os
import socket
import zlib

from fetchlib.base.sanitize import one_line
from fetchlib.base.urls import Url
from fetchlib.errors import ELSEWHERE, UNAVAILABLE, DeadHost, Failure, TimedOut, Transient

_CODEX_REMEDY = (
    'Ask the user to allow it (Codex: sandbox_mode = "workspace-write", and '
    "network_access = true under [sandbox_workspace_write])."
)
ANTHROPIC_REMEDY = (
    "Ask the user to add the host to the sandbox's allowedDomains, or to run this outside the "
    "sandbox, which cannot reach this machine's loopback."
)
# OpenSSL's codes for the faults that only its strict mode, the default from Python 3.13, refuses.
_STRICT_FAULTS = (78, *range(80, 95))
_SITE_FAULTS = (9, 10, 62, 64)  # not yet valid, expired, for another name, for another address
_LAX_CA_REMEDY = (
    "Python 3.13 and later refuse a certificate that breaks RFC 5280: reissue the CA with keyUsage,"
    " critical basicConstraints and key identifiers, or run this with an older Python."
)


def blocked_by_sandbox() -> Failure:
    return Failure(UNAVAILABLE, "a sandbox blocks the network", _CODEX_REMEDY)


def in_codex_sandbox() -> bool:
    return os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1"


def in_anthropic_sandbox() -> bool:
    return os.environ.get("SANDBOX_RUNTIME") == "1"


def proxy_refusal(proxy: Url, status: int) -> Failure:
    cause = f"proxy {proxy.authority} answered HTTP {status}"
    if status in (502, 503, 504):
        return DeadHost(UNAVAILABLE, f"the host was not reached ({cause})", "Check the URL.")
    if status in (401, 407) and proxy.login:
        remedy = "It refused the login: correct user:password@ in http_proxy and https_proxy."
    elif status in (401, 407):
        remedy = "It wants a login: write user:password@ into http_proxy and https_proxy."
    elif status == 403 and in_anthropic_sandbox():
        cause, remedy = f"a sandbox blocks this host ({cause})", ANTHROPIC_REMEDY
    else:
        remedy = "Check the proxy setting."
    return Failure(UNAVAILABLE, cause, remedy)


def _unreachable(error: OSError) -> Failure:
    if isinstance(error, socket.gaierror):
        cause, remedy = "the host name does not resolve", "Check its spelling and the DNS."
    elif isinstance(error, ConnectionRefusedError):
        cause, remedy = "nothing is listening (connection refused)", "Check the URL."
    else:
        cause, remedy = "there is no route to the host", "Check this machine's network."
    if in_anthropic_sandbox():
        return Failure(UNAVAILABLE, f"a sandbox may block this host: {cause}", ANTHROPIC_REMEDY)
    return DeadHost(UNAVAILABLE, cause, remedy)


def silent_host() -> Failure:
    cause = "timed out: nothing answers at the host's address"
    return DeadHost(UNAVAILABLE, cause, "Try later, or another source.")


def _refused_certificate(error: OSError) -> Failure:
    cause = f"the TLS certificate was refused ({one_line(getattr(error, 'verify_message', ''))})"
    code = getattr(error, "verify_code", 0)
    if code in _STRICT_FAULTS:
        return Failure(UNAVAILABLE, cause, _LAX_CA_REMEDY)
    if code in _SITE_FAULTS:
        return Failure(
            UNAVAILABLE, cause, "Check the host name and the clock, or try another source."
        )
    return Failure(UNAVAILABLE, cause, "For a private CA, set SSL_CERT_FILE.")


def explain(error: OSError | zlib.error) -> Failure:
    if isinstance(error, zlib.error):
        return Failure(UNAVAILABLE, "the server's compressed body is corrupt", ELSEWHERE)
    if in_codex_sandbox() or (type(error) is PermissionError and error.errno == errno.EPERM):
        return blocked_by_sandbox()
    if isinstance(error, (socket.timeout, TimeoutError)):
        return TimedOut()
    if hasattr(error, "verify_message"):
        return _refused_certificate(error)
    has_no_route = error.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH)
    if isinstance(error, (socket.gaierror, ConnectionRefusedError)) or has_no_route:
        return _unreachable(error)
    if isinstance(error, ConnectionError) or "EOF" in str(error):
        return Transient("the connection was reset")
    detail = one_line(error.strerror or type(error).__name__)
    return Failure(UNAVAILABLE, f"network error ({detail})", ELSEWHERE)
