"""An output folder holds the old files or the new ones, and spares the user's."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pairsim.errors import RunError
from pairsim.tools import folders
from pairsim.tools.folders import SharedFolder

OLD = {"same": b"same", "page": b"old", "stale": b"old"}
NEW = {"same": b"same", "page": b"new", "tables/more": b"new"}
KILLED_WRITER = f"""
import os, subprocess, sys
from pathlib import Path
from pairsim.tools.folders import SharedFolder

steps = iter(range(int(sys.argv[2]), -1, -1))
def step(event, paths):
    if event in ("os.rename", "os.remove") and paths[0] != paths[1] and next(steps) == 0:
        os._exit(9)
sys.addaudithook(step)
subprocess.Popen.communicate = lambda _: os._exit(9)
SharedFolder(Path(sys.argv[1]), "analyse").write({NEW}, replace_all=True)
"""


def visible(folder):
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    return {name: (folder / name).read_bytes() for name in names if not name.startswith(".")}


def test_only_what_is_ours_and_unchanged_is_replaced(tmp_path):
    folder = SharedFolder(tmp_path, "analyse")
    folder.write(dict.fromkeys(["again", "stale", "edited", "input"], b"old"))
    (tmp_path / "edited").write_bytes(b"new scores")
    with pytest.raises(RunError, match="edited.*changed since"):
        folder.write({"again": b"new", "edited": b"new"})
    assert (tmp_path / "again").read_bytes() == b"old"
    SharedFolder(tmp_path, "analyse", [tmp_path / "input"]).write({"again": b"new"}, True)
    assert visible(tmp_path) == {"again": b"new", "edited": b"new scores", "input": b"old"}


@pytest.mark.parametrize(("step", "expected"), [(0, OLD), (1, NEW)])
def test_a_killed_run_leaves_the_old_files_or_the_new(tmp_path, step, expected):
    SharedFolder(tmp_path, "analyse").write(OLD)
    command = [sys.executable, "-c", KILLED_WRITER, tmp_path, str(step)]
    # Its output closes when the last process that holds it has ended.
    assert subprocess.run(command, capture_output=True).returncode == 9
    assert visible(tmp_path) == expected
    SharedFolder(tmp_path, "analyse").write(NEW, replace_all=True)
    assert {path.name for path in tmp_path.glob(".*")} == {".gitignore", ".pairsim-analyse.json"}


@pytest.mark.parametrize("moved", range(4))
def test_after_a_power_cut_nothing_is_mixed_and_the_next_run_finishes(tmp_path, monkeypatch, moved):
    folder, move = SharedFolder(tmp_path, "analyse"), shutil.move
    folder.write(OLD)
    allowed = iter(range(moved))

    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(shutil, "move", lambda *paths: (next(allowed), move(*paths)))
        patch.setattr(subprocess, "Popen", lambda *_, **__: folders._move_in(folder._ready))
        folder.write(NEW, replace_all=True)
    assert visible(tmp_path).items() <= NEW.items()
    assert SharedFolder(tmp_path, "analyse").ours().keys() == NEW.keys()
    assert visible(tmp_path) == NEW


@pytest.mark.parametrize("locked", OLD)
def test_a_file_opened_at_the_last_moment_leaves_all_old_files(tmp_path, monkeypatch, locked):
    folder, rename = SharedFolder(tmp_path, "analyse"), Path.rename
    folder.write(OLD)
    before = set(tmp_path.iterdir())

    def as_on_windows(path, target):
        if path.name == locked and target != path:
            raise PermissionError(13, "The file is used by another process")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: folders._move_in(folder._ready))
    with pytest.raises(RunError, match=f"Cannot replace .*{locked} .* close it"):
        folder.write({"page": b"new"}, replace_all=True)
    assert visible(tmp_path) == OLD and set(tmp_path.iterdir()) == before
    monkeypatch.undo()
    SharedFolder(tmp_path, "analyse").write(NEW, replace_all=True)
    assert visible(tmp_path) == NEW


def test_a_second_writer_gets_one_line_and_harms_nothing(tmp_path, monkeypatch):
    second, popen = SharedFolder(tmp_path, "analyse"), subprocess.Popen

    def meanwhile(*arguments, **options):
        for attempt in (lambda: second.write(OLD), lambda: SharedFolder(tmp_path, "analyse")):
            with pytest.raises(RunError, match="^Another run of pairsim is writing"):
                attempt()
        return popen(*arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", meanwhile)
    SharedFolder(tmp_path, "analyse").write(NEW)
    assert visible(tmp_path) == NEW


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_sees_the_users_files_and_none_of_ours(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    for path in (tmp_path / "report", tmp_path):
        SharedFolder(path, "analyse").write(NEW)
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path, text=True)
    assert status == "?? notes.txt\n"
