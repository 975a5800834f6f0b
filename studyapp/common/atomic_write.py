"""Atomic file writes: the target has either its previous content or all of the new content."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from studyapp.common.errors import UserError

# SQLite adds a suffix, such as "-journal", for the files beside a database.
_TEMPORARY_NAME_PATTERN = re.compile(r"\.(?P<pid>\d{1,9})-[0-9a-f]{32}\.part(-\w+)?")


@contextmanager
def replace_atomically(target: Path) -> Iterator[Path]:
    """Yield an empty temporary file, then sync it and rename it to `target` if the block succeeds.

    Creates missing parent directories. Raises OSError.
    """
    temporary_path = target.parent / f".{os.getpid()}-{uuid4().hex}.part"
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary_path.touch()
    try:
        yield temporary_path
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


def delete_orphaned_files(directory: Path) -> None:
    """Delete the temporary files that killed processes left in `directory`. Ignores I/O errors."""
    with suppress(OSError):
        for path in directory.glob(".*.part*"):
            import psutil  # slow to import, and rarely needed

            match = _TEMPORARY_NAME_PATTERN.fullmatch(path.name)
            if match and not psutil.pid_exists(int(match["pid"])):
                path.unlink(missing_ok=True)


def check_overwrite(*paths: Path, overwrite: bool) -> None:
    """Raise `UserError` if one of a command's output `paths` exists and `overwrite` is false."""
    for path in paths:
        if not overwrite and os.path.lexists(path):
            raise UserError(f"{path} already exists. Choose another name, or add --force.")


def write_file(target: Path, content: bytes, *, overwrite: bool = False) -> None:
    """Write `content` to `target` atomically. Raises `UserError` on failure."""
    if not overwrite and os.path.lexists(target):
        raise UserError(f"{target} already exists, and was not overwritten. Choose another name.")
    delete_orphaned_files(target.parent)  # of an export that was killed
    try:
        with replace_atomically(target) as temporary_path:
            temporary_path.write_bytes(content)
    except OSError as error:
        raise UserError(f"{target} cannot be written: {error.strerror}.") from error
