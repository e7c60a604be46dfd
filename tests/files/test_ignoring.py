from random import Random

from ctxline.files.ignoring import IgnoreRules
from tests.support.trees import git, write

PARTS = ["a", "b", "ab", "*", "a*", "?b", "[ab]", "[^a]", "**", "\\a"]
FOLDERS = [f"{a}/{b}/{c}" for a in ("a", "ab") for b in ("a", "b") for c in ("b", "ab")]


def test_folders_are_ignored_as_git_ignores_them(root):
    git(write(root, {f"{folder}/file.x": "" for folder in FOLDERS}), "init")
    random = Random(1)
    for _ in range(150):
        lines = [
            random.choice(["", "", "!"])
            + random.choice(["", "", "/"])
            + "/".join(random.choices(PARTS, k=random.randint(1, 3)))
            + random.choice(["", "/"])
            for _ in range(3)
        ]
        write(root, {".git/info/exclude": "\n".join(lines) + "\n"})
        seen = git(root, "ls-files", "--others", "--exclude-standard").stdout.decode().split()
        rules = IgnoreRules(lines)
        paths = [f"{folder}/file.x" for folder in FOLDERS]
        assert [path for path in sorted(paths) if not rules.covers(path)] == seen, lines


def test_a_pattern_that_makes_a_regex_backtrack():
    rules = IgnoreRules(["*a" * 30 + "*[b]", "**/" * 30 + "c"])
    assert not rules.covers("a" * 200 + "/x" * 50)
    assert rules.covers("a" * 200 + "b")
