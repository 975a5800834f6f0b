import pytest

from studyapp.common.atomic_write import replace_atomically, write_file
from studyapp.common.errors import UserError


def test_failed_write_keeps_previous_content_and_removes_temporary_file(tmp_path):
    target = tmp_path / "directory" / "file.txt"
    write_file(target, b"previous")
    with pytest.raises(OSError, match="disk full"), replace_atomically(target) as temporary_path:
        temporary_path.write_bytes(b"partial")
        raise OSError("disk full")
    assert {path: path.read_bytes() for path in target.parent.iterdir()} == {target: b"previous"}


def test_existing_file_is_replaced_only_with_overwrite(tmp_path):
    target = tmp_path / "file.txt"
    write_file(target, b"first")
    with pytest.raises(UserError, match="already exists"):
        write_file(target, b"second")
    assert target.read_bytes() == b"first"
    write_file(target, b"second", overwrite=True)
    assert target.read_bytes() == b"second"


def test_write_deletes_the_temporary_file_of_a_killed_export(tmp_path):
    dead_pid = 2**22 + 4  # above Linux's maximum
    for name in (f".{dead_pid}-{'0' * 32}.part", ".download.part"):
        (tmp_path / name).touch()
    write_file(tmp_path / "table.csv", b"")
    assert {path.name for path in tmp_path.iterdir()} == {".download.part", "table.csv"}
