"""Which proxy the environment names for a model's URL.

The HTTP client would choose by itself, but it fails on any proxy variable that it cannot use, even one that does not
apply to the URL, repeats the password in doing so, and sends requests for localhost to the proxy.
"""

from __future__ import annotations

import os
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies

_SCHEMES = {"http": "http", "https": "https", "socks5": "socks5", "socks5h": "socks5h", "socks": "socks5h"}
"""Desktops write socks:// for version 5."""


class Proxy(NamedTuple):
    """Messages show only the `variable`, since the `url` may have a password. It is None if it cannot be used."""

    variable: str
    url: str | None


def proxy_for(url: str) -> Proxy | None:
    target, settings = urlsplit(url), getproxies()
    kind = next((kind for kind in (target.scheme, "all") if settings.get(kind, "").strip()), None)
    if kind is None or _is_local(target.hostname or ""):
        return None
    if any(_exempts(entry.strip(), target) for entry in settings.get("no", "").lower().split(",")):
        return None
    names = (name for name, value in os.environ.items() if name.lower() == f"{kind}_proxy" and value == settings[kind])
    return Proxy(max(names, default="the system's settings"), _usable(settings[kind].strip()))


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _exempts(entry: str, target: SplitResult) -> bool:
    """Whether an entry of NO_PROXY covers the target: "*", an address, a network, or a domain with perhaps a port."""
    host = target.hostname or ""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    domain = entry.removeprefix(f"{target.scheme}://").lstrip("*.")
    return entry == "*" or any(f".{name}".endswith(f".{domain}") for name in (host, target.netloc.lower()) if domain)


def _usable(setting: str) -> str | None:
    scheme, _, rest = setting.partition("://") if "://" in setting else ("http", "", setting)
    with suppress(KeyError, ValueError):
        parts = urlsplit(url := f"{_SCHEMES[scheme.lower()]}://{rest}")
        # After a raw "/" or "#" in a password, the user's name would pass for the host.
        if parts.hostname and parts.port != 0 and url.rstrip("/").endswith(parts.netloc) and " " not in parts.hostname:
            return url
    return None
