"""Choosing the site that a machine takes its battery or interview from."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from mindpixel.cli.common import open_site, print_status
from mindpixel.core import environment

if TYPE_CHECKING:
    from mindpixel.machines.site import Site

LOCAL_LINK_NOTE = "The link opens while `mindpixel serve` is running."


@contextmanager
def connect_to_site(address: str | None) -> Iterator["Site"]:
    """Yield the site at the address that --site gave, or the local site if there is no address."""
    # These are imported here, so that --help loads neither the HTTP client nor the models.
    from mindpixel.machines.credentials import SITE_KEY_VARIABLE
    from mindpixel.machines.site import RemoteSite

    if address is None:
        open_site()
        from mindpixel.cli.local_site import LocalSite

        yield LocalSite()
    else:
        with closing(
            RemoteSite(address, key=environment.read_key(SITE_KEY_VARIABLE), notify=print_status)
        ) as site:
            yield site
