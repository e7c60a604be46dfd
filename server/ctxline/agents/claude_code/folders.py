"""Lists the files below a folder of rules, commands or subagents."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ctxline.files.paths import child
from ctxline.files.snapshot import Reader


def files_below(
    files: Reader, top: str, may_enter: Callable[[str], bool] = lambda folder: True
) -> Iterator[str]:
    """In the disk's own order, subfolders in place, links followed. [rules-recursive-md-only]"""
    entered = {files.real(top)}
    pending = [child(top, name) for name in reversed(files.names(top) or ())]
    while pending:
        path = pending.pop()
        if not files.is_folder(path):
            yield path
        elif (real := files.real(path)) not in entered and may_enter(path):
            entered.add(real)
            pending += [child(path, name) for name in reversed(files.names(path) or ())]
