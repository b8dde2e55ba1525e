"""A printed command can be pasted into the user's shell."""

import subprocess
import sys

import pytest

from pairsim.files import shell_command


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--out", "--out"),
        (r"C:\Users\Ana\disputes.xlsx", r'"C:\Users\Ana\disputes.xlsx"'),
        ("R&D (Ana's)", '"R&D (Ana\'s)"'),
        ("my sheets\\", r'"my sheets\\"'),
        ('a "b"', '"a ""b"""'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        command = shell_command(["pairsim", word])
    assert command == f"pairsim {quoted}"


def test_the_shell_of_this_system_gives_back_the_words():
    words = ["my sheets", "R&D (Ana's)", r"a\b", ""]
    command = shell_command([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(command, shell=True, text=True).strip() == str(words)
