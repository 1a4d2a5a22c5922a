"""The classmark in the address of a viewer, a manifest, a canvas or an image."""

import re
from urllib.parse import unquote_plus

_MAX_LENGTH = 1000
# Two Lewis-Gibson leaves that are kept as one, which an address numbers like a piece of the first.
_PAIR = re.compile(r"^(MS LG [A-Z]+ \d+) (\d+) (\d+)$")
# Where an address holds the classmark, and what to write before it.
_ADDRESSES = (
    (r"manchester\.ac\.uk/.*?/MS-([A-Z\d-]+?)(?:-000-\d+)?(?:[/.?#]|$)", "JRL "),
    (r"luna\.manchester\.ac\.uk/.*?q=[^\"]*\"([^\"]+)\"", "JRL "),
    (r"cam\.ac\.uk/(?:.*?/)?(MS-[A-Z\d-]+?)(?:-000-\d+)?(?:[/.?#]|$)", ""),
    (r"/iiif/jrl/[\w-]+/([\w-]+)", "JRL "),
    (r"/iiif/bodleian/[\w-]+/([\w*-]+)", "Bodl. "),
    (r"bodleian\.ox\.ac\.uk/fragments/\w+/(\w+\d)[ab]?\.jpg", "Bodl. "),
    # The catalogue's anchors count parts, not folios, so they tell only the volume.
    (r"bodleian\.ox\.ac\.uk/.*#(MS_[A-Z]+_[a-g]_\d+)(?!\d|-star)", "Bodl. "),
    (r"openn\.library\.upenn\.edu/Data/0002/(?:html/)?h(\d\w*)", "Halper "),
    (r"openn\.library\.upenn\.edu/Data/0002/(?:html/)?(8\d_\w+)", "RAR MS "),
    (r"bl\.uk/manuscripts/.*ref=(or_[\w/]+)", "BL "),
)


def classmark_in(address: str) -> str:
    """The classmark that `address` holds, or else `address` itself."""
    decoded = unquote_plus(address[:_MAX_LENGTH]).strip()
    for pattern, library in _ADDRESSES:
        if found := re.search(pattern, decoded, re.IGNORECASE):
            text = library + re.sub(r"_f(?=\d)", " fol. ", found[1]).replace("-", " ")
            pair = _PAIR.match(text)
            return pair.expand(r"\1.\2-\3") if pair and int(pair[3]) == int(pair[2]) + 1 else text
    return address
