"""A tree under construction, and the pieces that every agent's generator draws on.

Contents are lists of short pieces, so that shrinking can take them apart.
"""

import base64
import posixpath
import random
from typing import Any

from tests.conformance import case_format
from tests.conformance.case_format import Case

FOLDERS = ["api", "api-v2", "Backend", "pkg", "src", "web app", "_x", "é", "ｚ", "😀"]
FILLS = ["keep this rule", "héllo wörld", "規則を守る", "ship 🚀 it 😀", "tab\there", "x"]
LINE_ENDS = ["\n", "\n", "\n", "\r\n", "\r\n", "\r"]
# Rust, JavaScript and Python each trim a different subset of these.
EDGES = [" ", "\t", "\n\n\n", "\r\n", "\x0b", "\x0c", "\x1c", "\x85", "\xa0", "\u3000", "\ufeff"]
BAD_BYTES = [b"\xff", b"caf\xe9", b"\xe2\x82", b"\xf0\x9f\x98", b"\xc0\xaf", b"\xed\xa0\x80"]


class Tree:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.files: dict[str, Any] = {}
        self.env: dict[str, str] = {}
        self.cwd = "repo"
        self.touch: str | None = None  # a file without markers, which the agent is told to read
        self._tags = 0

    def case(self, agent: str) -> Case:
        case = {"agent": agent, "cwd": self.cwd, "env": self.env, "files": self.files}
        return case | ({"touch": self.touch} if self.touch else {})

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def some(self, choices: list[Any], most: int) -> list[Any]:
        """From one to `most` of the choices, in random order."""
        return self.rng.sample(choices, self.rng.randint(1, min(most, len(choices))))

    def nest(self, top: str, most: int = 3, least: int = 0) -> list[str]:
        """`top`, and a chain of folders below it."""
        chain = [top]
        for _ in range(self.rng.randint(least, most)):
            chain.append(f"{chain[-1]}/{self.rng.choice(FOLDERS)}")
        return chain

    def tag(self) -> str:
        """A tag that no other text in the tree has."""
        self._tags += 1
        return "".join("ABCDEFGHIJ"[int(digit)] for digit in str(self._tags))

    def marker(self) -> str:
        return f"ZQ{self.tag()}1Z"

    def lines(self, count: int | None = None, end: str | None = None) -> dict[str, Any]:
        """Marked lines, by default a few."""
        return {
            "lines": count or self.rng.randint(1, 4),
            "tag": self.tag(),
            "fill": self.rng.choice(FILLS),
            "end": end or self.rng.choice(LINE_ENDS),
        }

    def text(self) -> list[Any]:
        """Valid UTF-8, often with odd white space at its ends."""
        start, end = (self.some(EDGES, 3) if self.chance(0.4) else [] for _ in range(2))
        last = [f"{self.marker()} no line end"] if self.chance(0.3) else []
        return [*start, self.lines(), *last, *end]

    def odd_text(self) -> list[Any]:
        """Empty, blank, with a BOM, with invalid UTF-8, or in UTF-16."""
        return self.rng.choice(
            [
                [],
                self.some(EDGES, 3),
                ["\ufeff", *self.text()],
                [self.lines(), self.raw(self.rng.choice(BAD_BYTES)), self.lines()],
                [self.lines(), self.raw(self.rng.choice(BAD_BYTES))],
                [self.raw(f"\ufeff{self.marker()} wide\r\n".encode("utf-16-le"))],
            ]
        )

    def any_text(self) -> list[Any]:
        return self.odd_text() if self.chance(0.25) else self.text()

    def around(self, limit: int) -> int:
        """A size at, just beside, or well to either side of a limit."""
        if self.chance(0.5):
            return max(0, limit + self.rng.randint(-3, 3))
        return int(limit * self.rng.uniform(0.3, 1.8))

    def sized(self, size: int, unit: str = "bytes") -> list[Any]:
        """Marked text of exactly this many "bytes", "utf16" units or code "points"."""
        block = self.lines()
        block["fill"] *= 1 + size // 20_000
        one = _measure(block | {"lines": 1}, unit)
        block["lines"] = size // (one + len(str(size // one)) - 1)
        return [block, "y" * (size - _measure(block, unit))]

    def raw(self, data: bytes) -> dict[str, str]:
        return {"base64": base64.b64encode(data).decode()}

    def link(self, path: str, target: str) -> None:
        """Make `path` a link to `target`, both given from the top of the tree."""
        relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{path}"))
        self.files[path] = {"symlink": relative if self.chance(0.8) else f"{{ROOT}}/{target}"}

    def place(self, path: str, content: Any, oddity: float = 0.2) -> None:
        """Put `content` at `path`; now and then through a link, or put something else there."""
        if path in self.files:
            return
        kinds = ["linked", "linked outside", "alias", "dangling", "folder"]
        kind = self.rng.choice(kinds) if self.chance(oddity) else "file"
        others = [
            name
            for name, spec in self.files.items()
            if name.endswith(".md") and case_format.is_file(spec)
        ]
        if kind.startswith("linked"):
            folder = posixpath.dirname(path) + "/kept" if kind == "linked" else "outside"
            target = f"{folder}/{self.tag().lower()}.md"
            self.files[target] = content
            self.link(path, target)
        elif kind == "alias" and others:
            self.link(path, self.rng.choice(others))
        elif kind == "dangling":
            self.link(path, "nowhere.md")
        else:
            self.files[path] = {"dir": True} if kind == "folder" else content


def _measure(spec: Any, unit: str) -> int:
    data = case_format.content(spec, "")
    if unit == "bytes":
        return len(data)
    text = data.decode()
    return {"utf16": len(text.encode("utf-16-le")) // 2, "points": len(text)}[unit]
