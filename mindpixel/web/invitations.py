"""The address and the QR code that a class is shown."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest

from mindpixel.people.rules.addresses import site_url
from mindpixel.rooms.models import Room

# Containers, virtual machines and tunnels, which a phone cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "vir", "vm", "vbox", "tun", "utun", "wg", "tailscale", "bridge")


class Invitation(NamedTuple):
    site: str
    link: str
    qr: str
    others: list[str]  # more addresses of this computer, in case the first is on the wrong network
    reachable: bool


def invitation(request: HttpRequest, room: Room) -> Invitation:
    """A teacher's browser says localhost, which on a phone would mean the phone."""
    sites = [site_url(request)]
    parts = urlsplit(sites[0])
    local = not settings.SITE_URL and parts.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    found = own_addresses() if local and settings.OPEN_TO_NETWORK else []
    sites = [f"http://{address}:{parts.port or 80}" for address in found] or sites
    link = sites[0] + room.get_absolute_url()
    qr = segno.make_qr(link, error="m").svg_data_uri(border=4, light="#fff")
    return Invitation(sites[0], link, qr, sites[1:], reachable=bool(found) or not local)


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to be a classroom's first."""
    found = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL) or "virtual" in adapter.nice_name.lower()
        for address in (ipaddress.ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                found.append((virtual, not address.is_private, str(address)))
    return [address for *_, address in sorted(found)]
