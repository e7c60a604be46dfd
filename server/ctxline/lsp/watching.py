"""Follows the disk and the clock, with no help from the client."""

from __future__ import annotations

import time

from ctxline.lsp.server import Server
from ctxline.lsp.watcher import Watcher

_REVISIONS_BETWEEN_TIDYING = 200


def register(server: Server) -> None:
    server.on_initialized.append(lambda: _Follower(server).start())


class _Follower:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self._watcher = Watcher(self._look_again, self._say_polling)
        self._watched: object = None
        self._tidied_at = 0

    def start(self) -> None:
        self._server.scheduler.on_idle.append(self._update_watches)
        self._server.on_tick.append(self._tick)

    def _look_again(self, folders: set[str]) -> None:
        self._session.look_again(folders)
        self._watched = None
        self._server.scheduler.wake()

    def _update_watches(self) -> None:
        # Typing rarely changes the set, and working it out takes a while in a large workspace.
        session = self._session
        state = len(session.read_folders), [each.plan for each in session.workspaces.values()]
        if state != self._watched:
            self._watched = state
            self._watcher.watch(session.watch_set())

    def _tick(self) -> None:
        session, scheduler = self._session, self._server.scheduler
        self._watcher.poll(session.read_folders)
        for workspace in session.workspaces.values():
            if workspace.notice_time(time.time()):
                session.revision += 1
                scheduler.wake()
        if scheduler.is_settled and session.revision > self._tidied_at + _REVISIONS_BETWEEN_TIDYING:
            self._tidied_at = session.revision
            session.tidy()
            self._watched = None

    def _say_polling(self, reason: str) -> None:
        self._server.warn_once(
            f"ctxline cannot watch for file changes ({reason}), so it looks every few seconds. "
            "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances."
        )
