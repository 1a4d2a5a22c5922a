"""The download of the default library, one file for each work, from Sefaria's export."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import quote

from genizah_mart.sources.works.sefaria import MERGED, read_sefaria
from genizah_mart.sources.works.versions import MAX_FILE_BYTES, NoWorkError
from genizah_mart.support.files import replacing
from genizah_mart.support.http import Address, Client, FetchError, RefusedError
from genizah_mart.support.progress import log, track

_AT_ONCE = 4
_MOST_NAMED = 30

# Why a work is not there, or None if it is.
_Outcome = FetchError | NoWorkError | None


def library_paths() -> dict[str, str]:
    """The path of each work's version in the export, by the work's title there."""
    listed = tomllib.loads(Path(__file__).with_name("library.toml").read_text(encoding="utf-8"))
    paths = (path.replace("*", name) for path, names in listed.items() for name in names)
    return {path.split("/")[-3]: f"{path}.json" for path in paths}


def download_library(url: str, folder: Path) -> None:
    """Add the works that `folder` lacks. Those that cannot be had are named in a warning."""
    paths = library_paths()
    missing = [title for title in paths if not (folder / f"{title}.json").is_file()]
    if not missing:
        log.info("%s is up to date.", folder)
        return
    batches = [missing[start : start + _AT_ONCE] for start in range(0, len(missing), _AT_ONCE)]
    outcomes: dict[str, _Outcome] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for titles in track(batches, f"Downloading {len(missing)} works into {folder}"):
            addresses = [f"{url.rstrip('/')}/{quote(paths[title])}" for title in titles]
            batch = list(pool.map(partial(_download, folder), titles, addresses))
            outcomes |= zip(titles, batch, strict=True)
            if all(type(outcome) is FetchError for outcome in batch):
                break  # The server is out of reach, and would cost every work its retries.
    if failed := [title for title in missing if outcomes.get(title, True)]:
        named = "; ".join(failed[:_MOST_NAMED])
        more = f"; and {len(failed) - _MOST_NAMED} more" if len(failed) > _MOST_NAMED else ""
        first = outcomes[failed[0]]
        cause = f"{first.subject} {first.cause}." if isinstance(first, FetchError) else first
        message = (
            f"Could not download {len(failed)} of the library's {len(paths)} works: {named}{more}."
            f" For the first: {cause} The next fetch tries them again."
        )
        log.warning("%s", message)


def _download(folder: Path, title: str, url: str) -> _Outcome:
    try:
        content = _content(url)
        if not any(version.segments for version in read_sefaria(content)):
            raise NoWorkError("The file has no text.")
    except (FetchError, NoWorkError) as error:
        return error
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / f"{title}.json") as draft:
        draft.write_bytes(content)
    return None


def _content(url: str) -> bytes:
    """The version or, where Sefaria has renamed it, the merged text that every work has."""
    # A client serves one thread.
    with closing(Client(interval=0)) as client:
        get = partial(client.get, most_bytes=MAX_FILE_BYTES, headers={"Accept-Encoding": "gzip"})
        try:
            return get(Address(url)).content
        except RefusedError:
            return get(Address(f"{url.rpartition('/')[0]}/{MERGED}.json")).content
