"""Downloads of the public sources."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.settings import PGP_FRAGMENTS, Kind
from genizah_mart.sources.folders.archives import walk
from genizah_mart.support.files import replacing
from genizah_mart.support.progress import log, track

if TYPE_CHECKING:
    from requests import Response

MAX_BYTES = 2 * 10**9
_CHUNK_BYTES = 2**18
_MANIFESTS = "https://raw.githubusercontent.com/princetongenizalab/iiif/HEAD"
# What a reply says of its version, and the header that asks whether that has changed.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class PublicFile(NamedTuple):
    """A public file. GENIZAH_<KEY>_URL and GENIZAH_<KEY>_SHA256 point to a mirror.

    With no checksum, a reply must pass `check`, which raises ValueError or GenizahError.
    """

    key: str
    kind: Kind
    name: str
    credit: str
    licence: str
    file: str
    url: str
    sha256: str | None
    check: Callable[["ReceivedFile"], None] = lambda _: None


class ReceivedFile(NamedTuple):
    """A downloaded file, whether the server said where it ends, and the present copy's size."""

    path: Path
    end_is_marked: bool
    old_size: int


def check_archive(reply: ReceivedFile) -> None:
    """Refuse a tar archive that is empty or cut off."""
    names: list[str] = []
    try:
        list(walk(reply.path, lambda _: False, "files", 0, unread=names))
    except GenizahError:
        raise ValueError("the reply is not a whole tar archive") from None
    if not names:
        raise ValueError("the archive is empty")


def check_table(reply: ReceivedFile, column: str) -> None:
    """Refuse an empty reply, a proxy's page, or a table that may have been cut off."""
    from genizah_mart.sources.tables.reader import read_table

    if not reply.end_is_marked:
        content = reply.path.read_bytes()
        if len(content) < reply.old_size or not content.endswith(b"\n"):
            raise ValueError("the reply states no length, and seems to be cut off")
    read_table(reply.path, "download", text=[column])


DOWNLOADS = (
    PublicFile(
        "TEI",
        "tei",
        "The Cambridge Genizah catalogue",
        "Cambridge University Library",
        "CC BY-NC 3.0",
        "cambridge/genizah-tei.tar.lz",
        "https://raw.githubusercontent.com/CamLib/genizah-medical-visualisation/"
        "beae537a6260f92251a40aad87f0f431962d5fd9/medical-data/genizah-tei.tar.lz",
        "d1c749fcc9078d8168818f2ce8e35d04b74a985fb938e4a0151d1802827a1ae0",
        check_archive,
    ),
    PublicFile(
        "PGP",
        "pgp",
        "PGP's list of documents",
        "Princeton Geniza Project",
        "CC BY-NC 4.0",
        "pgp/documents.csv",
        "https://raw.githubusercontent.com/princetongenizalab/pgp-metadata/HEAD/data/documents.csv",
        None,  # It changes daily.
        partial(check_table, column="shelfmark"),
    ),
    PublicFile(
        "PGP_TEXT",
        "transcriptions",
        "PGP's transcriptions",
        "Princeton Geniza Project and each text's editor",
        "CC BY-NC 4.0",
        "pgp/pgp-text.tar.gz",
        "https://github.com/princetongenizalab/pgp-text/archive/refs/heads/main.tar.gz",
        None,
        check_archive,
    ),
    PublicFile(
        "OXFORD",
        "tei",
        "The Bodleian's Genizah catalogue",
        "Bodleian Libraries",
        "no licence stated",
        "oxford/genizah-mss.tar.gz",
        "https://github.com/bodleian/genizah-mss/archive/refs/heads/master.tar.gz",
        None,
        check_archive,
    ),
    PublicFile(
        "OXFORD_MANIFESTS",
        "iiif",
        "The list of Oxford's photographs",
        "Princeton's Center for Digital Humanities and Geniza Lab",
        "photographs CC BY-NC 4.0",
        "iiif/pgp-bodleian-manifests.csv",
        f"{_MANIFESTS}/bodleian/pgp-bodleian-manifests.csv",
        None,
        partial(check_table, column="iiif_url"),
    ),
    PublicFile(
        "MANCHESTER_MANIFESTS",
        "iiif",
        "The list of Manchester's photographs",
        "Princeton's Center for Digital Humanities and Geniza Lab",
        "photographs CC BY-NC-SA 4.0",
        "iiif/pgp-jrl-manifests.csv",
        f"{_MANIFESTS}/jrl/pgp-jrl-manifests.csv",
        None,
        partial(check_table, column="iiif_url"),
    ),
    PublicFile(
        "WORKS",
        "works",
        "The library of works",
        "Sefaria and each version's editors",
        "under each version's own licence, which the table works gives",
        "works",  # A folder, like the address.
        "https://raw.githubusercontent.com/Sefaria/Sefaria-Export-Archive/"
        "3f1013631fdfe452e953a93a2c5f921319e394ed/json",
        None,
    ),
)


def fetch(folder: Path, *, old_will_do: bool = False) -> list[Path]:
    """Bring each source's file in `folder` up to date, and return their paths.

    One that fails keeps its last good copy, and the rest are still fetched. That is an error,
    or with `old_will_do` only a warning, unless no source has a copy at all.
    """
    targets, extras, failures = [], [], []
    for source in map(_mirrored, DOWNLOADS):
        targets.append(target := folder / source.file)
        log.info("%s: %s, %s", source.name, source.credit, _terms(source.licence))
        try:
            (_download_works if source.kind == "works" else _download)(source, target)
        except GenizahError as error:
            failures.append(str(error))
        else:
            extras += _pgp_fragments(source, folder) if source.kind == "pgp" else []
    if failures and not (old_will_do and any(target.is_file() for target in targets)):
        raise GenizahError("\n".join(failures))
    for failure in failures:
        log.warning("%s", failure)
    return [target for target in targets if target.exists()] + extras


def _pgp_fragments(documents: PublicFile, folder: Path) -> list[Path]:
    """The list of fragments, from beside the documents. They do without it, and so may a mirror."""
    beside, is_known = re.subn(r"(?<=/)documents\.csv(?=$|\?)", PGP_FRAGMENTS, documents.url)
    source = _mirrored(
        documents._replace(
            key="PGP_FRAGMENTS",
            url=beside if is_known else "",
            sha256=None,
            check=partial(check_table, column="pgpids"),
        )
    )
    target = (folder / documents.file).with_name(PGP_FRAGMENTS)
    try:
        if source.url:
            _download(source, target)
    except GenizahError as error:
        log.warning("%s Without it, a few of PGP's fragments lack their manifests.", error)
    return [target] if target.is_file() else []


def _download_works(source: PublicFile, target: Path) -> None:
    from genizah_mart.sources.works.download import download_library

    download_library(source.url, target)


def _mirrored(source: PublicFile) -> PublicFile:
    url = os.environ.get(f"GENIZAH_{source.key}_URL", source.url)
    sha256 = os.environ.get(f"GENIZAH_{source.key}_SHA256", source.sha256)
    return source._replace(url=url, sha256=sha256 and sha256.lower())


def _terms(licence: str) -> str:
    return f"{licence} (non-commercial use only)" if "-NC" in licence else licence


def _download(source: PublicFile, target: Path) -> None:
    from genizah_mart.support.http import Address, Client, FetchError

    held = _sha256(target) if target.is_file() else None
    if source.sha256 and held == source.sha256:
        return
    note = target.with_name(f"{target.name}.version")
    conditions = {} if source.sha256 else _conditions(note, source.url, held)

    def receive(response: "Response") -> None:
        if response.status_code == HTTPStatus.NOT_MODIFIED:
            log.info("%s is up to date.", target)
        else:
            _save(source, response, target)
            _note_version(source, response, target, note)

    try:
        with closing(Client(interval=0)) as client:
            client.stream(Address(source.url), receive, conditions | {"Accept-Encoding": "gzip"})
    except (FetchError, ValueError) as error:
        cause = str(error).rstrip(".")
        if isinstance(error, FetchError):
            cause = f"{'it' if error.subject == source.url else error.subject} {error.cause}"
        kept = f" {target} is unchanged." if held else ""
        raise GenizahError(
            f"Could not download {source.url}: {cause}.{kept} Check the connection and try again."
        ) from error


def _note_version(source: PublicFile, response: "Response", target: Path, note: Path) -> None:
    asks = {
        ask: response.headers[said] for said, ask in _CONDITIONS.items() if said in response.headers
    }
    if asks and not source.sha256:
        with replacing(note) as draft:
            draft.write_text(json.dumps({_version_key(source.url, _sha256(target)): asks}))


def _conditions(note: Path, url: str, held: str | None) -> dict[str, str]:
    """Headers that ask for a newer file only, if the copy is still just what `url` gave."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return dict(json.loads(note.read_bytes())[_version_key(url, held)])
    return {}


def _version_key(url: str, sha256: str | None) -> str:
    """A hash, because a mirror's address may hold a password."""
    return hashlib.sha256(f"{url} {sha256}".encode()).hexdigest()


def _save(source: PublicFile, response: "Response", target: Path) -> None:
    """Replace `target` if the reply is whole. urllib3 checks a stated length and chunks' end."""
    length = response.raw.length_remaining
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as draft:
        _receive(response, draft, f"Downloading {source.url}")
        if source.sha256:
            if (found := _sha256(draft)) != source.sha256:
                raise ValueError(f"its SHA256 is {found}, and should be {source.sha256}")
            return
        old_size = target.stat().st_size if target.is_file() else 0
        try:
            source.check(ReceivedFile(draft, length is not None or response.raw.chunked, old_size))
        except GenizahError as error:
            raise ValueError(str(error).replace(str(draft), "the reply")) from error


def _receive(response: "Response", draft: Path, description: str) -> None:
    from requests import RequestException

    # Chunks are counted as unpacked, and a length as sent.
    length = "Content-Encoding" not in response.headers and response.raw.length_remaining
    n_chunks = -(-length // _CHUNK_BYTES) if length else None
    try:
        with draft.open("wb") as file:
            for chunk in track(response.iter_content(_CHUNK_BYTES), description, n_chunks):
                file.write(chunk)
                if max(file.tell(), length or 0) > MAX_BYTES:
                    raise ValueError(f"the reply is larger than {MAX_BYTES:,} bytes")
    except RequestException as error:  # It is an OSError, which would pass for the disk's.
        raise ValueError("the reply was cut off") from error


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
