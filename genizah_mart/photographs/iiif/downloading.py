"""A folder of downloaded photographs: plan, download, resume, and remember the rights."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.photographs.iiif.manifests import Canvas, read_manifest
from genizah_mart.photographs.iiif.services import read_info
from genizah_mart.photographs.reading import MOST_BYTES, read_picture
from genizah_mart.support.files import replacing, write_error
from genizah_mart.support.http import Address, Client, FetchError, RefusedError, Reply, host_of
from genizah_mart.support.progress import log, track

SIDE = 2000

_MOST_JSON_BYTES = 50_000_000
_BYTES_A_PIXEL = 0.25  # Of a typical JPEG.
_STRETCH = 0.02


class Failure(NamedTuple):
    """A manifest, or one image of it, that could not be had."""

    manifest: str
    problem: str


class Download(NamedTuple):
    """An image on disk."""

    path: Path
    canvas: Canvas
    url: str
    width: int  # As it arrived.
    height: int
    is_full_size: bool  # If not, a DPI in the file may be the full image's, and so wrong.


class Plan(NamedTuple):
    """What a download would do."""

    wanted: list[Canvas]
    present: list[Download]
    failures: list[Failure]
    megabytes: float  # Estimated.
    seconds: float  # At least.

    def describe(self) -> str:
        """The plan, in a few sentences."""
        rights = sorted({canvas.rights or "not stated" for canvas in self.wanted})
        return (
            f"Images to download: {len(self.wanted):,}, about {self.megabytes:,.1f} MB, taking at"
            f" least {_duration(self.seconds)}. Already here: {len(self.present):,}."
            + (f" Manifests that could not be read: {len(self.failures):,}." * bool(self.failures))
            + (f" Rights: {'; '.join(rights)}" * bool(rights))
        )


class Library:
    """The images in `folder`, about `side` pixels long. Nothing in it is asked for twice.

    The addresses that the caller gives may be private. Those that a public server gives may not.
    """

    def __init__(self, folder: Path | str, side: int = SIDE, client: Client | None = None) -> None:
        self.folder, self.side, self.client = Path(folder), side, client or Client()

    def plan(self, manifests: Iterable[str]) -> Plan:
        """Read the manifests at these addresses, and no images."""
        addresses = list(dict.fromkeys(address.strip() for address in manifests))
        n_new = sum(not self._file("manifests", one, ".json").exists() for one in addresses)
        if n_new > 1:
            wait = _duration(n_new * self.client.interval)
            log.info("Manifests to read first: %d, taking up to %s", n_new, wait)
        wanted, present, failures = [], [], []
        with closing(self.client):
            for address in track(addresses, "Reading manifests"):
                try:
                    canvases = self._canvases(address)
                except FetchError as error:
                    failures.append(_failure(address, error))
                    continue
                for canvas in canvases:
                    if found := self._recall(self._record(canvas)):
                        present.append(found)
                    else:
                        wanted.append(canvas)
        megabytes = sum(map(self._pixels, wanted)) * _BYTES_A_PIXEL / 1e6
        return Plan(wanted, present, failures, megabytes, _n_turns(wanted) * self.client.interval)

    def download(self, plan: Plan) -> tuple[list[Download], list[Failure]]:
        """All of the plan's images that are now on disk, and what failed. The rest go on."""
        done, failures = list(plan.present), list(plan.failures)
        with closing(self.client):
            for canvas in track(plan.wanted, "Downloading photographs"):
                try:
                    done.append(self._recall(self._record(canvas)) or self._download(canvas))
                except FetchError as error:
                    failures.append(_failure(canvas.manifest, error))
        return sorted(done, key=lambda one: one.canvas[:2]), failures

    def downloads(self) -> list[Download]:
        """Every image in the folder, by manifest and position. It asks no server."""
        found = map(self._recall, (self.folder / "records").glob("*.json"))
        return sorted(filter(None, found), key=lambda one: one.canvas[:2])

    def _canvases(self, address: str) -> list[Canvas]:
        file = self._file("manifests", address, ".json")
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads(file.read_bytes())
            return read_manifest(kept["manifest"], address, Address(*kept["origin"]))
        reply = self.client.get(Address(address), _MOST_JSON_BYTES)
        document = _parse(reply)
        canvases = read_manifest(document, address, reply.origin)
        _write(file, json.dumps({"origin": reply.origin, "manifest": document}).encode())
        return canvases

    def _download(self, canvas: Canvas) -> Download:
        links, full = self._choices(canvas)
        problems = []
        for link in links:
            try:
                return self._keep(canvas, link, full)
            except RefusedError as error:
                problems.append(str(error))
        raise FetchError(f"image {canvas.position}:", "; ".join(problems))

    def _choices(self, canvas: Canvas) -> tuple[list[Address], tuple[int, int] | None]:
        """The addresses to try, and the size of the full image."""
        plain = [Address(canvas.image, canvas.is_from_public)] if canvas.image else []
        stated = (canvas.width, canvas.height) if canvas.width and canvas.height else None
        if not canvas.service:
            return plain, stated
        offer = None
        with suppress(RefusedError):
            info = Address(f"{canvas.service}/info.json", canvas.is_from_public)
            offer = read_info(_parse(self.client.get(info, _MOST_JSON_BYTES)), self.side)
        links = [
            Address(f"{canvas.service}/full/{size}/0/default.jpg", canvas.is_from_public)
            for size in (offer.sizes if offer else ["full", "max"])
        ]
        if offer:
            return list(dict.fromkeys(links + plain)), (offer.width, offer.height)
        return list(dict.fromkeys(plain + links)), stated

    def _keep(self, canvas: Canvas, link: Address, full: tuple[int, int] | None) -> Download:
        """Store an image if it is whole and in its true proportions."""
        content = self.client.get(link, MOST_BYTES).content
        try:
            picture = read_picture(Path("what arrived"), content)
        except GenizahError as error:
            raise RefusedError(link.url, "sends no whole image of a usable size") from error
        width, height = picture.width, picture.height
        if full and abs(width * full[1] / (height * full[0]) - 1) > _STRETCH + 1 / min(full):
            raise RefusedError(
                link.url, f"is stretched: {width} x {height}, for {full[0]} x {full[1]}"
            )
        record = self._record(canvas)
        path = self.folder / "images" / f"{record.stem}.{picture.suffix}"
        download = Download(path, canvas, link.url, width, height, (width, height) == full)
        _write(path, content)
        fields = {"path": path.name, "canvas": canvas._asdict(), "n_bytes": len(content)}
        _write(record, json.dumps(download._asdict() | fields, indent=1).encode())
        return download

    def _recall(self, record: Path) -> Download | None:
        """The download that a record describes, if its image is still there and whole."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            fields = json.loads(record.read_bytes())
            path = self.folder / "images" / Path(fields.pop("path")).name
            if path.stat().st_size == fields.pop("n_bytes"):
                return Download(path, Canvas(**fields.pop("canvas")), **fields)
        return None

    def _record(self, canvas: Canvas) -> Path:
        return self._file("records", canvas.manifest, f"-{canvas.position}.json")

    def _file(self, kind: str, address: str, ending: str) -> Path:
        """Files are named by a checksum, so that no server chooses a name."""
        name = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:20]
        return self.folder / kind / (name + ending)

    def _pixels(self, canvas: Canvas) -> float:
        width, height = canvas.width or self.side * 0.75, canvas.height or self.side
        scale = min(1, self.side / max(width, height)) if canvas.can_scale else 1
        return width * height * scale**2


def _n_turns(canvases: list[Canvas]) -> int:
    """The requests to the host that gets most: an image each, and its info.json."""
    requests: Counter[str] = Counter()
    for canvas in canvases:
        with suppress(RefusedError):
            requests[host_of(canvas.service or canvas.image or "")] += 2 if canvas.service else 1
    return max(requests.values(), default=0)


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


def _failure(manifest: str, error: FetchError) -> Failure:
    problem = str(error) if manifest in str(error) else f"{manifest}: {error}"
    problem = "".join(letter if letter.isprintable() else " " for letter in problem) + "."
    log.warning("Skipped: %s", problem)
    return Failure(manifest, problem)


def _parse(reply: Reply) -> Any:
    try:
        return json.loads(reply.content)
    except (ValueError, RecursionError) as error:
        raise RefusedError(reply.origin.url, "is not JSON", "It may be a viewer's page") from error


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(path, str(error.strerror)) from error
    with replacing(path) as draft:
        draft.write_bytes(content)
