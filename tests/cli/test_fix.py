"""`check --fix` and `--diff`."""

import os
import subprocess

import pytest

from ctxline.files.writing import write_all
from tests.support.trees import Link, ctxline, rules, warnings, write

BIG = rules(700)
CONFIG = "# Ours.\r\nproject_doc_max_bytes = 1000  # tight\r\n\r\n[tui]\r\ntheme = 'dark'\r\n"


def contents(root):
    return {path: path.read_bytes() for path in root.parent.rglob("*") if path.is_file()}


def test_it_raises_the_limit_through_a_link_and_keeps_the_layout_and_mode(root):
    write(
        root, {"AGENTS.md": BIG, "codex.toml": CONFIG, ".codex/config.toml": Link("../codex.toml")}
    )
    (root / "codex.toml").chmod(0o640)
    done = ctxline(root, "check", "--fix")
    assert (done.returncode, done.stderr) == (
        0,
        "Fixed: Raise the Codex limit to 49,152 bytes: 680 lines come back in a trusted project\n",
    )
    assert (root / "codex.toml").read_bytes() == CONFIG.replace("1000", "49152").encode()
    assert (root / "codex.toml").stat().st_mode & 0o777 == 0o640
    assert (root / ".codex/config.toml").is_symlink()

    fixed = contents(root)
    assert ctxline(root, "check", "--fix").stderr == ""
    assert contents(root) == fixed


def test_the_diff_writes_nothing_and_applies_as_a_patch(root):
    write(
        root, {"AGENTS.md": BIG, "CLAUDE.md": "See @docs/Guide.md", "docs/guide.md": "Read me.\n"}
    )
    before = contents(root)
    done = ctxline(root, "check", "--diff")
    assert (done.returncode, contents(root)) == (1, before)
    subprocess.run(["git", "apply"], input=done.stdout.encode(), cwd=root, check=True)
    assert (root / "CLAUDE.md").read_text() == "See @docs/guide.md"
    assert warnings(root) == []


def test_it_moves_no_text_and_touches_nothing_outside(root):
    """The project is not trusted, so only the user's own config could raise the limit."""
    write(root, {"AGENTS.md": f"# A\n{BIG}## B\nMore.\n", "../home/.codex/config.toml": ""})
    before = contents(root)
    assert ctxline(root, "check", "--fix").returncode == 1
    assert contents(root) == before
    write(root, {"../home/.codex/config.toml": None, "../out/x": "", ".codex": Link("../out")})
    before = contents(root)
    assert ctxline(root, "check", "--fix").returncode == 1
    assert contents(root) == before


def test_a_read_only_file_leaves_nothing_half_written(root):
    write(root, {"AGENTS.md": BIG, "CLAUDE.md": "@docs/Guide.md\n", "docs/guide.md": "Read me.\n"})
    (root / "CLAUDE.md").chmod(0o444)
    before = contents(root)
    done = ctxline(root, "check", "--fix")
    assert done.returncode == 2
    assert done.stderr == "ctxline: nothing was fixed, because of CLAUDE.md: it is read-only\n"
    assert contents(root) == before
    assert not (root / ".codex").exists()


@pytest.mark.parametrize("as_read", [b"before", None])
def test_a_file_that_changed_since_it_was_read_is_not_overwritten(root, as_read):
    write(root, {"a.md": "a", "b.md": "edited meanwhile"})
    a, b = str(root / "a.md"), str(root / "b.md")
    with pytest.raises(OSError, match="changed after it was read"):
        write_all({a: b"new", b: b"new"}, {a: b"a", b: as_read})
    assert sorted(os.listdir(root)) == [".git", "a.md", "b.md"]
    assert (root / "a.md").read_text() + (root / "b.md").read_text() == "aedited meanwhile"


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Never print @secrets.json.\n", "secrets.json": "{}"},
        {"GEMINI.md": "Never print @secrets.json.\n", "secrets.json": "{}"},
        {"CLAUDE.md": "Read @CONTRIBUTING.md\n", "vendor/lib/CONTRIBUTING.md": "Theirs.\n"},
        {"CLAUDE.md": "Read @styel.md\n", "style.md": "Short.\n"},
        {".hermes.md": "क्\u200dष\n"},
        {"AGENTS.md": b"caf\xe9\n"},
    ],
    ids=range(6),
)
def test_it_makes_no_guess(root, files):
    before = contents(write(root, files))
    assert ctxline(root, "check", "--fix").returncode == 1
    assert contents(root) == before
