"""The address and the QR code that a class uses to join a room."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest

from mindpixel.people.rules.addresses import site_url
from mindpixel.rooms.models import Room

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
# Adapters whose names start like this belong to containers, virtual machines and tunnels. A phone cannot
# reach their addresses.
VIRTUAL_PREFIXES = ("docker", "br-", "veth", "vir", "vm", "vbox", "tun", "utun", "wg", "tailscale", "bridge")


class Invitation(NamedTuple):
    site: str
    link: str
    qr_code: str  # An image, as a data URI.
    other_sites: list[str]  # More addresses of this computer, in case the first is on the wrong network.
    reachable: bool  # Whether another device can open the link.


def build_invitation(request: HttpRequest, room: Room) -> Invitation:
    """Return a link to the room that phones can open, if there is one.

    A teacher's browser may use "localhost", which on a phone would mean the phone itself. In that case the
    link uses this computer's address on the network.
    """
    requested_site = site_url(request)
    parts = urlsplit(requested_site)
    is_local = not settings.SITE_URL and parts.hostname in LOCAL_HOSTS
    addresses = _list_network_addresses() if is_local and settings.OPEN_TO_NETWORK else []
    site, *other_sites = [f"http://{address}:{parts.port or 80}" for address in addresses] or [requested_site]
    link = site + room.get_absolute_url()
    qr_code = segno.make_qr(link, error="m").svg_data_uri(border=4, light="#fff")
    return Invitation(site, link, qr_code, other_sites, reachable=bool(addresses) or not is_local)


def _list_network_addresses() -> list[str]:
    """Return this computer's IPv4 addresses, starting with the one most likely to be on a class's network."""
    candidates = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        is_virtual = name.startswith(VIRTUAL_PREFIXES) or "virtual" in name
        # ifaddr gives an IPv4 address as a string, and an IPv6 address as a tuple.
        for address in (ipaddress.ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if not address.is_loopback and not address.is_link_local:
                candidates.append((is_virtual, not address.is_private, str(address)))
    return [address for _, _, address in sorted(candidates)]
