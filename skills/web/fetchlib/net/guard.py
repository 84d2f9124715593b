"""Keep a URL from the web away from this machine's own network. It judges, and never resolves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from fetchlib.errors import REFUSED, Failure


class Reach(Enum):
    """Where an address is. Each value is the word for it in a message."""

    PUBLIC = "public"
    LOOPBACK = "loopback"
    PRIVATE = "private"
    SHUT = "link-local or cloud metadata"


PUBLIC = Reach.PUBLIC
LOOPBACK = Reach.LOOPBACK
PRIVATE = Reach.PRIVATE
SHUT = Reach.SHUT
# The standard library's is_global differs between releases and has gaps. The first match wins.
_NETWORKS = {
    4: (
        (LOOPBACK, "127.0.0.0/8 0.0.0.0/8"),
        (SHUT, "169.254.0.0/16 100.100.100.200 168.63.129.16 192.0.0.192"),
        (PRIVATE, "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10"),
        (PRIVATE, "192.0.0.0/24 198.18.0.0/15 224.0.0.0/3"),
    ),
    6: (
        (LOOPBACK, "::/127"),
        (SHUT, "fe80::/10 fd00:ec2::/64 fd20:ce::254"),
        (PRIVATE, "2001::/32"),
        (PUBLIC, "2000::/3"),
        (PRIVATE, "::/0"),
    ),
}
_INTERNAL_SUFFIXES = tuple(".internal .local .localdomain .lan .home.arpa .intranet .corp".split())
# The first 96 bits of IPv6 addresses that wrap an IPv4 one: compatible, mapped, translated, NAT64.
_WRAPPERS = (0, 0xFFFF, 0xFFFF0000, 0x64FF9B << 64)
_LOCAL_NAT64 = 0x64FF9B0001  # the first 48 bits
_ALLOWED_NAME = r"(\*?\.)?([\w-]+\.)*[a-z][\w-]*\.?"  # wiki.lan, .corp.example, *.corp.example
_METADATA_NAMES = ("metadata", "metadata.google.internal", "metadata.goog", "instance-data")


def _unwrapped(text: str) -> IPv4Address | IPv6Address:
    """The IPv4 address inside a mapped, compatible, NAT64 or 6to4 one."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv4Address) or int(address) < 2:
        return address
    if int(address) >> 32 in _WRAPPERS or int(address) >> 80 == _LOCAL_NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.sixtofour or address


@cache
def kind_of_address(text: str) -> Reach:
    address = _unwrapped(text)
    for kind, networks in _NETWORKS[address.version]:
        if any(address in ip_network(network) for network in networks.split()):
            return kind
    return PUBLIC


def kind_of_name(host: str) -> Reach:
    """For a name that only a proxy or Firecrawl can resolve."""
    name = host.rstrip(".")
    if name in _METADATA_NAMES or re.fullmatch(r"\d+|0x[0-9a-f]*", name.rpartition(".")[2]):
        return SHUT  # a number that this resolver rejects may be any address to another
    if f".{name}".endswith(".localhost"):
        return LOOPBACK
    return PRIVATE if "." not in name or name.endswith(_INTERNAL_SUFFIXES) else PUBLIC


def kind_of_host(host: str) -> Reach:
    """By its spelling alone, be it a name or an address."""
    try:
        return kind_of_address(host)
    except ValueError:
        return kind_of_name(host)


def _is_stand_in(host: str, address: str) -> bool:
    """Some proxies answer every name with an address of 198.18.0.0/15, and connect by the name."""
    return address.startswith(("198.18.", "198.19.")) and kind_of_name(host) == PUBLIC


def kinds(host: str, addresses: Sequence[str]) -> set[Reach]:
    """Where a host is, for deciding what may be sent to it."""
    real = [address for address in addresses if not _is_stand_in(host, address)]
    return set(map(kind_of_address, real)) or {kind_of_name(host)}


def is_public(host: str, addresses: Sequence[str]) -> bool:
    """By its spelling and by all its addresses, so that a third party may be told of it."""
    kinds_by_address = kinds(host, addresses) if addresses else {PUBLIC}
    return kind_of_host(host) == PUBLIC and kinds_by_address == {PUBLIC}


def _refusal(host: str, address: str, kind: Reach) -> Failure:
    subject = host if address in ("", host) else f"{host} ({address})"
    if kind == SHUT:
        remedy = "--allow-private does not open it; only its own address in WEB_FETCH_ALLOW does."
    elif _is_stand_in(host, address):
        remedy = (
            "A proxy in fake-IP mode hands out such addresses for public names; "
            "if this machine has one, set WEB_FETCH_ALLOW=198.18.0.0/15."
        )
    else:
        remedy = "If the user asked for it, add --allow-private or list it in WEB_FETCH_ALLOW."
    return Failure(REFUSED, f"refused: {subject} is a {kind.value} address", remedy)


def _is_all_shut(network: IPv4Network | IPv6Network) -> bool:
    return kind_of_address(str(network[0])) == kind_of_address(str(network[-1])) == SHUT


class Guard:
    def __init__(self, allow_private: bool, allow_list: str) -> None:
        """Raises ValueError for an entry that is neither a host name nor a network."""
        self._allow_private = allow_private
        self.entries = allow_list.lower().replace(",", " ").split()
        self._names: list[str] = []
        self._networks: list[IPv4Network | IPv6Network] = []
        for entry in self.entries:
            if re.fullmatch(_ALLOWED_NAME, entry):
                self._names.append(entry.lstrip("*").rstrip("."))
            else:
                self._networks.append(ip_network(entry.strip("[]"), strict=False))

    def _allows(self, host: str, address: str, kind: Reach) -> bool:
        listed = [net for net in self._networks if address and _unwrapped(address) in net]
        if kind == SHUT:  # only by its own address or network, never as part of a wider one
            return any(map(_is_all_shut, listed))
        if kind == PUBLIC or self._allow_private or listed:
            return True
        return any(host.endswith(name) if name[0] == "." else host == name for name in self._names)

    def check(self, host: str, addresses: Sequence[str]) -> None:
        """Refuse the host if any of its addresses is out of bounds; with none, judge its name."""
        kind_by_address = {address: kind_of_address(address) for address in addresses}
        if not addresses:
            kind_by_address[""] = kind_of_name(host)
        for address, kind in kind_by_address.items():
            if not self._allows(host.rstrip("."), address, kind):
                raise _refusal(host, address, kind)
