"""Addresses of photographs. Cambridge's records name theirs in ways that it does not serve."""

import re

# Cambridge serves at most 2,000 pixels a side, and this much fills a page.
PICTURE = "/full/!1000,1000/0/default.jpg"

_CAMBRIDGE = re.compile(
    r"(?:https?://(?:cudl|images?\d*)\.(?:cudl\.)?lib\.cam\.ac\.uk/+(?:content/images|iiif)/|(?=[A-Z]{2}-))"
    r"(?P<side>(?P<item>[\w-]+)-\d{3}-\d{5})(?:\.\w+)?(?:_files)?(?:/.*)?"
)


def image_url(address: str) -> str | None:
    """An address that a browser shows as a picture. Other libraries' pictures keep their own.

    Cambridge's old route, its bare id and any `info.json` each stand for a IIIF image service.
    """
    if found := _CAMBRIDGE.fullmatch(address):
        return f"https://images.lib.cam.ac.uk/iiif/{found['side']}.jp2{PICTURE}"
    if re.fullmatch(r"https?://.+/info\.json", address):
        return address.removesuffix("/info.json") + PICTURE
    return address if address.startswith(("http://", "https://")) else None


def viewer_url(address: str) -> str | None:
    """The page of Cambridge's viewer that shows the photograph, if it is Cambridge's."""
    found = _CAMBRIDGE.fullmatch(address)
    return f"https://cudl.lib.cam.ac.uk/view/{found['item']}" if found else None
