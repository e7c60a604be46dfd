"""Shows progress while a large workspace is first scanned."""

from __future__ import annotations

import time
from itertools import count

from lsprotocol import types

from ctxline.lsp.server import Server

_PATIENCE_SECONDS = 0.25


def register(server: Server) -> None:
    progress = _Progress(server)
    server.scheduler.on_busy.append(progress.busy)
    server.scheduler.on_idle.append(progress.idle)


class _Progress:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._tokens = (f"ctxline-scan-{number}" for number in count(1))
        self._busy_since: float | None = None
        self._token: str | None = None
        self._is_shown = False

    def busy(self) -> None:
        self._busy_since = self._busy_since or time.monotonic()
        if self._token or time.monotonic() - self._busy_since < _PATIENCE_SECONDS:
            return
        window = self._server.client_capabilities.window
        if not self._server.scheduler.is_ready and window and window.work_done_progress:
            token = self._token = next(self._tokens)
            params = types.WorkDoneProgressCreateParams(token)
            self._server.window_work_done_progress_create(params, lambda _: self._begin(token))

    def idle(self) -> None:
        if self._token and self._is_shown:
            self._server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())
        self._busy_since, self._token, self._is_shown = None, None, False

    def _begin(self, token: str) -> None:
        progress = self._server.work_done_progress
        progress.begin(token, types.WorkDoneProgressBegin("ctxline: finding instruction files"))
        if token == self._token:
            self._is_shown = True
        else:
            progress.end(token, types.WorkDoneProgressEnd())
