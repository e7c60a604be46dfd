"""Framed messages over stdio.

pygls's own transport hands each line between threads, which costs milliseconds while the server
is busy, and blocks for ever on a client that stops reading.
"""

from __future__ import annotations

import asyncio
import os
import re
import select
import stat
import sys
import threading
from collections.abc import Callable
from itertools import chain
from queue import SimpleQueue

_CHUNK = 1 << 20
_CONGESTED_BYTES = 4 << 20
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,12})", re.IGNORECASE)


class Stdio:
    def __init__(self, on_message: Callable[[bytes], None], on_end: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_message, self._on_end = on_message, on_end
        self._input = bytearray()
        self._output = bytearray()
        self._in, self._out = sys.stdin.fileno(), os.dup(sys.stdout.fileno())
        sys.stdout = sys.stderr  # A stray print must not corrupt the stream.
        if _is_pollable(self._out):
            os.set_blocking(self._out, False)
        self._can_poll = _is_pollable(self._in)
        self._arrived: SimpleQueue[bytes] = SimpleQueue()
        if self._can_poll:
            self._loop.add_reader(self._in, self._read_all)
        else:
            threading.Thread(target=self._read_in_thread, daemon=True).start()

    @property
    def is_congested(self) -> bool:
        """The client has stopped reading."""
        return len(self._output) > _CONGESTED_BYTES

    def has_input(self) -> bool:
        """Whether the client has sent something that is not handled yet."""
        if self._can_poll:
            return bool(select.select([self._in], [], [], 0)[0])
        return not self._arrived.empty()

    def write(self, data: bytes) -> None:
        was_idle = not self._output
        self._output += data
        if was_idle:
            self._flush()
            if self._output:
                self._loop.add_writer(self._out, self._flush_later)

    def close(self) -> None:
        """Sends what is left, for as long as the client takes it."""
        while self._output and select.select([], [self._out], [], 1)[1]:
            self._flush()

    def _flush(self) -> None:
        try:
            while self._output:
                del self._output[: os.write(self._out, self._output[:_CHUNK])]
        except BlockingIOError:
            pass
        except OSError:
            self._output.clear()
            self._on_end()

    def _flush_later(self) -> None:
        self._flush()
        if not self._output:
            self._loop.remove_writer(self._out)

    def _read_all(self) -> None:
        """Takes all that is waiting, so that a burst of edits is rebuilt once."""
        for _ in range(64):
            self._receive(self._read())
            if not self.has_input():
                return

    def _read_in_thread(self) -> None:
        """For Windows, whose pipes the event loop cannot poll."""
        for data in chain(iter(self._read, b""), [b""]):
            self._arrived.put(data)
            self._loop.call_soon_threadsafe(lambda: self._receive(self._arrived.get()))

    def _read(self) -> bytes:
        try:
            return os.read(self._in, 1 << 17)
        except OSError:
            return b""

    def _receive(self, data: bytes) -> None:
        if not data:
            self._on_end()
        self._input += data
        while (header_end := self._input.find(b"\r\n\r\n")) >= 0:
            length = _LENGTH.search(self._input, 0, header_end)
            start = header_end + 4
            end = start + (int(length[1]) if length else 0)
            if end > len(self._input):
                return
            body = bytes(self._input[start:end])
            del self._input[:end]
            self._on_message(body)


def _is_pollable(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))
