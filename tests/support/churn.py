"""Seeded random changes to a workspace that every profile has a stake in."""

import contextlib
import os
import shutil

from tests.support.trees import Link, rules, write

FOLDERS = ["", "a", "a/b", "c", "c/d/e"]
NESTED = ["AGENTS.md", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", "agents.md"]
AT_ROOT = [
    *("SOUL.md", "RULES.md", "MANIFESTO.md", "USER.md", "MEMORY.md", "CLAUDE.local.md"),
    *("context/x.md", "context/y.md", ".agents/rules/r.md", ".claude/rules/s.md"),
    *(".hermes.md", "docs/one.md", "docs/two.md"),
]
SETTINGS = {
    "ctxline.toml": ["budget = 300\n", "budget = 9000\n", 'exclude = ["c/"]\n', "budget = [\n", ""],
    ".codex/config.toml": ["project_doc_max_bytes = 900\n", "project_doc_max_bytes = 60000\n", "["],
    "../home/.codex/config.toml": ["project_doc_max_bytes = 2000\n", ""],
    ".gitignore": ["a/b\n", "c*\n", ""],
    "opencode.json": ['{"instructions": ["docs/*.md"]}', "{}"],
}
_EXTRAS = ["@docs/one.md\n", "@two.md\n", "@AGENTS.md\n", "\n## Part 🚲\n", "<!-- x -->\n", "é\n"]


def some_path(random):
    if random.random() < 0.5:
        return random.choice(AT_ROOT)
    return os.path.join(random.choice(FOLDERS), random.choice(NESTED))


def some_text(random):
    pieces = [rules(random.choice([0, 1, 5, 20, 20, 300, 700]), f"t{random.randrange(999)}")]
    pieces += random.sample(_EXTRAS, random.randrange(3))
    random.shuffle(pieces)
    return "".join(pieces)


def some_bytes(random):
    text = some_text(random)
    forms = [text.replace("\n", "\r\n").encode(), text.encode("utf-8-sig"), text.encode("utf-16")]
    return random.choice([text.encode()] * 9 + [*forms, text.encode() + b"\xe9\n"])


def change_disk(random, root):
    """One change. Those that the tree's shape does not allow are skipped."""
    with contextlib.suppress(OSError):
        random.choice(_CHANGES)(random, root)
    remove_escaping_links(root)


def remove_escaping_links(root):
    """A relative link that moves up a folder can lead out of the tree, and a write would follow."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        for path in (os.path.join(folder, name) for name in names + subfolders):
            target = os.readlink(path) if os.path.islink(path) else "."
            if os.path.relpath(os.path.join(folder, target), root).startswith(".."):
                os.unlink(path)


def _edit(random, root):
    write(root, {some_path(random): some_bytes(random)})


def _save_atomically(random, root):
    write(root, {"saving.tmp": some_bytes(random)})
    os.replace(root / "saving.tmp", root / some_path(random))


def _delete(random, root):
    (root / some_path(random)).unlink()


def _rename(random, root):
    os.replace(root / some_path(random), root / some_path(random))


def _link(random, root):
    path = some_path(random)
    target = os.path.relpath(some_path(random), os.path.dirname(path) or ".")
    write(root, {path: Link(target)})


def _swap_folders(random, root):
    one, other = (root / name for name in random.sample(["a", "c", "docs", "context"], 2))
    for old, new in [(one, root / "swap"), (other, one), (root / "swap", other)]:
        with contextlib.suppress(OSError):
            old.rename(new)


def _remove_or_link_folder(random, root):
    folder = root / random.choice(["a", "a/b", "c", "context", ".claude"])
    if folder.is_symlink():
        folder.unlink()
    else:
        shutil.rmtree(folder)
        if random.random() < 0.3:
            folder.symlink_to(root / "docs")


def _change_settings(random, root):
    name = random.choice(list(SETTINGS))
    write(root, {name: random.choice([*SETTINGS[name], None])})


_CHANGES = [_edit] * 6 + [_save_atomically, _delete, _delete, _rename, _link, _change_settings] * 2
_CHANGES += [_swap_folders, _remove_or_link_folder]
