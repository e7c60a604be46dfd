"""Puts the server together. A new feature is one module and one line here."""

from __future__ import annotations

from ctxline.lsp import (
    code_actions,
    configuration,
    folders,
    hover,
    inlay_hints,
    lifecycle,
    links,
    preview,
    progress,
    sync,
    watching,
)
from ctxline.lsp.server import Server

_FEATURES = (
    lifecycle,
    configuration,
    folders,
    sync,
    watching,
    progress,
    hover,
    code_actions,
    inlay_hints,
    links,
    preview,
)


def create_server() -> Server:
    server = Server()
    for feature in _FEATURES:
        feature.register(server)
    return server
