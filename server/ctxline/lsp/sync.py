"""Open documents. An unsaved edit counts at once."""

from __future__ import annotations

import os

from lsprotocol import types

from ctxline.lsp.server import Server


def register(server: Server) -> None:
    def set_text(uri: str, version: int, text: str) -> None:
        if path := server.documents.remember(uri, version):
            if path not in server.session.buffers:
                look_at_disk(path)
            server.session.set_text(path, text)
            server.scheduler.wake(edited=path)

    def look_at_disk(path: str) -> None:
        """The client may be quicker than the watcher."""
        server.session.look_again({os.path.dirname(p) for p in (path, server.session.real(path))})

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        set_text(document.uri, document.version, document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            set_text(params.text_document.uri, params.text_document.version, change.text)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if path := server.documents.path(params.text_document.uri):
            look_at_disk(path)
            server.session.mark_saved(path)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if path := server.documents.forget(params.text_document.uri):
            look_at_disk(path)
            server.session.close(path)
            server.publisher.pending.add(path)
