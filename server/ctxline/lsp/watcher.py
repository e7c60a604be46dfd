"""Says in which folders to look again. An event means no more than that.

Watches are not recursive, so that ignored trees cost nothing. Folders that cannot be watched, or
all of them once the system has no watches left, are polled.
"""

from __future__ import annotations

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable

from ctxline.files.paths import child

_log = logging.getLogger(__name__)
_STEP_MS = 10
_DEBOUNCE_MS = 100
# The kernel drops events when its queue overflows, and watchfiles does not say so.
_FLOOD = 4000
_TICKS_PER_FULL_POLL = 5


class Watcher:
    def __init__(
        self, look_again: Callable[[set[str]], None], on_polling: Callable[[str], None]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._look_again = look_again
        self._on_polling = on_polling
        self._wanted: set[str] = set()
        self._covered: set[str] = set()
        """Watched without a gap since we last looked."""
        self._unwatchable: set[str] = set()
        self._running: _Run | None = None
        self._starting: _Run | None = None
        self._is_retiring = self._is_polling = False
        self._ticks = 0

    def watch(self, folders: set[str]) -> None:
        self._wanted = folders
        if self._starting or self._is_retiring or self._is_polling:
            return
        has_shrunk = len(self._covered) > 2 * len(folders) + 64
        if has_shrunk or not folders <= self._covered | self._unwatchable:
            self._starting = _Run(folders, self._loop, self)

    def poll(self, busiest: Iterable[str]) -> None:
        """To be called each second, with the folders that matter most."""
        if self._is_polling:
            self._ticks += 1
            is_full = self._ticks % _TICKS_PER_FULL_POLL == 0
            self._look_again(set(self._wanted if is_full else busiest))
        elif unwatchable := self._unwatchable & self._wanted:
            self._unwatchable = unwatchable - _watchable(unwatchable)
            self._look_again(unwatchable)

    def started(self, run: _Run) -> None:
        """The old run stops only after this, so that nothing falls between the two."""
        if self._running:
            # It may hold events from before the new run began, which a stop would throw away.
            self._is_retiring = True
            self._loop.call_later(2 * _DEBOUNCE_MS / 1000, self._retire, self._running)
        new = run.watched - self._covered
        self._running, self._starting = run, None
        self._unwatchable = run.folders - run.watched
        self._covered = set() if run.is_spoiled else run.watched - run.doubtful
        self._look_again(new | self._unwatchable)

    def _retire(self, run: _Run) -> None:
        run.stop()
        self._is_retiring = False
        self.watch(self._wanted)

    def changed(self, paths: set[str]) -> None:
        if len(paths) > _FLOOD:
            self._look_again(set(self._wanted))
        # A folder that is deleted, moved or made again has lost its watch, as have those in it.
        known = self._covered | (self._starting.folders if self._starting else set())
        if prefixes := tuple(child(path, "") for path in paths if path in known):
            silent = {each for each in known if child(each, "").startswith(prefixes)}
            self._covered -= silent
            if self._starting:
                self._starting.doubtful |= silent
        else:
            silent = set()
        self._look_again(silent | {os.path.dirname(path) for path in paths})

    def failed(self, run: _Run, error: Exception) -> None:
        is_at_start = run is self._starting
        if not is_at_start and run is not self._running:
            return
        had_company = is_at_start and self._running is not None
        if self._running:
            self._running.stop()
        self._running, self._covered = None, set()
        self._starting = None if is_at_start else self._starting
        # A folder may have vanished, or the old run may have held the watches that were needed.
        if is_at_start and not had_company and not isinstance(error, FileNotFoundError):
            self._is_polling = True
            self._on_polling(str(error).split(" about [")[0])
        _log.info("The file watcher stopped: %r", error)
        self._loop.call_later(0.1, self._look_again, set(self._wanted))


class _Run:
    """One thread that watches a fixed set of folders."""

    def __init__(self, folders: set[str], loop: asyncio.AbstractEventLoop, owner: Watcher) -> None:
        self.folders = folders
        self.watched: set[str] = set()
        self.doubtful: set[str] = set()
        self.is_spoiled = False
        """A folder became a link while the watches were set."""
        self._loop, self._owner = loop, owner
        self._is_started = self._is_stopped = False
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True

    def is_set(self) -> bool:
        """watchfiles asks this of its stop event at each step, first when the watches are up."""
        if not self._is_started:
            self._is_started = True
            self.is_spoiled = bool(_linked(self.watched))
            self._loop.call_soon_threadsafe(self._owner.started, self)
        return self._is_stopped

    def _run(self) -> None:
        try:
            from watchfiles import watch

            self.watched = _watchable(self.folders)
            for events in watch(
                *self.watched,
                watch_filter=None,
                recursive=False,
                step=_STEP_MS,
                debounce=_DEBOUNCE_MS,
                rust_timeout=0,
                stop_event=self,
            ):
                self._loop.call_soon_threadsafe(self._owner.changed, {path for _, path in events})
        except Exception as error:
            self._loop.call_soon_threadsafe(self._owner.failed, self, error)


def _watchable(folders: set[str]) -> set[str]:
    """A link would share its target's watch, and end it when the link is deleted."""
    return set(filter(_is_readable, folders - _linked(folders)))


def _linked(folders: set[str]) -> set[str]:
    """Those with a link anywhere in their path."""
    is_linked: dict[str, bool] = {}

    def ask(path: str) -> bool:
        if path not in is_linked:
            parent = os.path.dirname(path)
            is_linked[path] = parent != path and (ask(parent) or os.path.islink(path))
        return is_linked[path]

    # Parents come first, so the recursion stays shallow.
    return set(filter(ask, sorted(folders)))


def _is_readable(folder: str) -> bool:
    is_utf8 = folder.isascii() or not any("\ud800" <= each <= "\udfff" for each in folder)
    return is_utf8 and os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)
