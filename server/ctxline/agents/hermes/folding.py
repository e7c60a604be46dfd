"""Text as Hermes's scan sees it, and the way back to the text as written."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple
from unicodedata import is_normalized, normalize

# Python takes quadratic time to put a long run of combining marks in order, so runs are split.
_RUN = r"[\x00-\x7f]?[^\x00-\x7f]{1,512}"


class _Change(NamedTuple):
    start: int
    end: int
    """Both in the folded text."""
    written_at: int
    written: str


class Folded:
    """`text` is in NFKC and lower case."""

    def __init__(self, written: str) -> None:
        self._changes: list[_Change] = []
        self._growth = 0
        if not is_normalized("NFKC", written):
            written = re.sub(_RUN, self._normalise, written)
        # Python's expressions take both Turkish letters for an i when they ignore case.
        self.text = written.replace("İ", "i").replace("ı", "i").lower()

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Where a run of `text`, which is not empty, was written."""
        return self._written_at(start), self._written_at(end - 1) + 1

    def _normalise(self, run: re.Match[str]) -> str:
        normal = normalize("NFKC", run[0])
        if normal != run[0]:
            start = run.start() + self._growth
            self._changes.append(_Change(start, start + len(normal), run.start(), run[0]))
            self._growth += len(normal) - len(run[0])
        return normal

    def _written_at(self, offset: int) -> int:
        index = bisect_right(self._changes, offset, key=lambda change: change.start)
        if index == 0:
            return offset
        start, end, written_at, written = self._changes[index - 1]
        if offset >= end:
            return written_at + len(written) + offset - end
        return written_at + bisect_left(
            range(1, len(written)),
            offset - start + 1,
            key=lambda length: len(normalize("NFKC", written[:length])),
        )
