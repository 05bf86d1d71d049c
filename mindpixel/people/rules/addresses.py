"""Where a request comes from, and where it was sent."""

import ipaddress
import logging
import time
from contextlib import suppress
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

logger = logging.getLogger(__name__)

# Some CDNs also name the visitor in a header of their own. Anyone can send these, so they only give advice.
CDN_HEADERS = ("CF-Connecting-IP", "Fastly-Client-IP", "True-Client-IP")
# One customer holds a whole IPv6 network of this size, so the network counts as one address.
IPV6_PREFIX_LENGTH = 64


def client_address(request: HttpRequest) -> str:
    """Return the visitor's IP address, and log a warning if the proxies did not supply it as configured."""
    if problem := _forwarding_problem(request):
        _warn_once(problem, hour=int(time.time() // 3600))
    return _forwarded_address(request) or str(request.META.get("REMOTE_ADDR", ""))


def forwarded_chain(request: HttpRequest) -> list[str]:
    """Return the entries of X-Forwarded-For. Each proxy adds one on the right."""
    header = request.headers.get("X-Forwarded-For", "")
    return [entry.strip() for entry in header.split(",")] if header else []


def proxy_advice(request: HttpRequest) -> str:
    """Say what looks wrong with the proxy settings, judging by a request whose sender forged no header."""
    if problem := _forwarding_problem(request):
        return problem
    if (length := len(forwarded_chain(request))) > settings.PROXIES:
        return (
            f"MINDPIXEL_PROXIES is {settings.PROXIES}, but the number of addresses in X-Forwarded-For is "
            f"{length}. If the first one is yours, set MINDPIXEL_PROXIES={length}."
        )
    for header in CDN_HEADERS:
        address = _parse_address(request.headers.get(header, ""))
        if address and address != client_address(request):
            return (
                f"A CDN says in {header} that you are {address}. List the CDN's address ranges under "
                "trusted_proxies in the Caddyfile, and count the CDN in MINDPIXEL_PROXIES."
            )
    return ""


def site_url(request: HttpRequest) -> str:
    """Return the site's configured URL, or on a private site the one that this request was sent to."""
    return settings.SITE_URL or f"{request.scheme}://{request.get_host()}"


def _forwarded_address(request: HttpRequest) -> str:
    """Return the address that the outermost of our proxies saw. A visitor can forge the entries before it.

    If there are fewer entries than proxies, as when a visitor goes around the CDN, the first entry is used.
    """
    trusted = forwarded_chain(request)[-settings.PROXIES :] if settings.PROXIES else []
    return _parse_address(trusted[0]) if trusted else ""


def _forwarding_problem(request: HttpRequest) -> str:
    """Say why the visitor's address is not where MINDPIXEL_PROXIES says, or return an empty string."""
    if (length := len(forwarded_chain(request))) < settings.PROXIES:
        return (
            f"MINDPIXEL_PROXIES is {settings.PROXIES}, but the number of addresses in X-Forwarded-For is "
            f"{length}. The request went around a proxy, or the setting is too high, or a proxy dropped the "
            "header. Caddy drops a CDN's header unless the CDN is listed under trusted_proxies."
        )
    if settings.PROXIES and not _forwarded_address(request):
        return "The visitor's entry in X-Forwarded-For is not an IP address. Make the proxy send one."
    return ""


def _parse_address(entry: str) -> str:
    """Return the IP address in `address`, `address:port` or `[address]:port`, or else an empty string."""
    for candidate in (entry, entry.rpartition(":")[0]):
        with suppress(ValueError):
            return str(ipaddress.ip_address(candidate.strip("[]")))
    return ""


@lru_cache(maxsize=16)
def _warn_once(problem: str, *, hour: int) -> None:
    """Log a problem. The cache makes each process do so only once in each hour."""
    logger.warning("Visitors may be sharing one address. %s Check /admin/address/.", problem)


def hash_address(address: str) -> str:
    """Return a keyed hash of an IP address, which can be stored and compared in place of the address."""
    with suppress(ValueError):
        parsed = ipaddress.ip_address(address)
        if isinstance(parsed, ipaddress.IPv6Address):
            network = ipaddress.ip_network((int(parsed), IPV6_PREFIX_LENGTH), strict=False)
            address = str(parsed.ipv4_mapped or network)
    return salted_hmac("mindpixel.address", address, algorithm="sha256").hexdigest()[:16]
