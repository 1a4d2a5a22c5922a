"""All that differs between Linux, macOS and Windows."""

import io
import os
import secrets
import shlex
import struct
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_PATIENCE_SECONDS = 2


def use_unicode_streams() -> None:
    """ASCII has no Hebrew. Nor has the code page of a pipe on Windows, which alters line ends."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper) and (
            stream.encoding == "ascii" or (sys.platform == "win32" and not stream.isatty())
        ):
            stream.reconfigure(encoding="utf-8", newline="")


def sync(path: Path) -> None:
    """Get a file's bytes onto the disk, or a folder's names, which Windows sees to itself."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def let_go(file: BinaryIO) -> None:
    """Let a file be renamed. Windows needs it closed; elsewhere closing would drop its locks."""
    if sys.platform == "win32":
        file.close()


def handles_on(file: Path | int) -> set[int]:
    """This process's descriptors of a file. None on Windows, where being open is a file's lock."""
    found = set()
    if sys.platform != "win32":
        status = os.stat(file)  # noqa: PTH116
        for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
            with suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), status):
                    found.add(descriptor)
    return found


def keep_writers_out(descriptor: int, *, out: bool = True) -> None:
    """Lock a handle against DuckDB's writers, or raise BlockingIOError; or let them in again.

    DuckDB's own lock is the process's, and goes when any handle on the file closes. This one
    takes its place, and lasts as long as its handle.
    """
    if sys.platform != "win32":
        import fcntl

        if sys.platform == "linux":
            whole_file = struct.pack("h30x", fcntl.F_RDLCK if out else fcntl.F_UNLCK)
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, whole_file)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB if out else fcntl.LOCK_UN)
        if out:
            fcntl.lockf(descriptor, fcntl.LOCK_UN)


def replace_under_readers(new: Path, path: Path) -> None:
    """Put `new` in the place of a file that DuckDB's readers may have open, and go on reading.

    Windows does not replace an open file, but lets it be renamed. So there the old one steps
    aside first, and `await_replacement` covers the moment in between.
    """
    try:
        new.replace(path)
    except PermissionError:
        if sys.platform != "win32":
            raise
        _discard(aside := _aside(path))
        _rename(path, aside)
        try:
            _rename(new, path)
        except OSError:
            aside.rename(path)
            raise
        _discard(aside)


def await_replacement(path: Path) -> None:
    """If the file has stepped aside, wait for the new one, or put it back if its writer died."""
    deadline = time.monotonic() + 2 * _PATIENCE_SECONDS
    while not path.exists() and _aside(path).exists():
        if time.monotonic() > deadline:
            with suppress(FileExistsError, FileNotFoundError):
                _aside(path).rename(path)
        time.sleep(0.01)


def _aside(path: Path) -> Path:
    return path.with_name(f"{path.name}.aside")


def _rename(old: Path, new: Path) -> None:
    """Virus scanners and indexers hold a new file for a moment."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            old.rename(new)
            return
        time.sleep(0.05)
    old.rename(new)


def _discard(path: Path) -> None:
    """A deleted file may keep its name while it is open, so it gets another one first."""
    with suppress(FileNotFoundError):
        path.rename(path.with_name(f"{path.name}-{secrets.token_hex(4)}"))
    for discarded in path.parent.iterdir():
        if discarded.name.startswith(f"{path.name}-"):
            with suppress(OSError):
                discarded.unlink()


def is_sharing_violation(error: OSError) -> bool:
    """Whether a file could not be opened because another program has it for itself."""
    return sys.platform == "win32" and isinstance(error, PermissionError)


def mark_in_use(file: BinaryIO) -> None:
    """Mark an open file for `is_abandoned`, or raise if it is. On Windows, any open file is."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def is_abandoned(path: Path) -> bool:
    try:
        with path.open("r+b") as file:
            mark_in_use(file)
        if sys.platform == "win32":
            path.unlink()  # Which fails while another process has it open.
    except OSError:
        return False
    return True


def others_may_read(path: Path) -> bool:
    """Of a file in the user's own folders, which on Windows is enough to keep others out."""
    return sys.platform != "win32" and bool(path.stat().st_mode & 0o077)


def shell_word(text: str) -> str:
    """`text` as one argument in this system's shell."""
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def has_desktop() -> bool:
    """Without one, Linux would open a page in a text browser, over the terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())


def copy_group(old: Path, new: Path) -> None:
    status = old.stat()
    if sys.platform != "win32" and status.st_gid != new.stat().st_gid:
        try:
            os.chown(new, -1, status.st_gid)
        except PermissionError:
            new.chmod(status.st_mode & 0o707)  # Another group must not gain the old one's rights.


def limit_process(cpu_seconds: int, memory_mb: int) -> None:
    """End this process if it takes more, on top of the memory that it has. It writes no files."""
    import psutil

    process = psutil.Process()
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CPU: cpu_seconds,
            resource.RLIMIT_FSIZE: 0,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform == "linux":
            limits[resource.RLIMIT_DATA] = process.memory_info().data + memory_mb * 2**20
        for name, most in limits.items():
            resource.setrlimit(name, (most, most))
    if sys.platform != "linux":
        most_bytes = process.memory_info().rss + memory_mb * 2**20

        def watch() -> None:
            while process.memory_info().rss < most_bytes and time.process_time() < cpu_seconds:
                time.sleep(0.02)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
