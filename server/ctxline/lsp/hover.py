"""textDocument/hover."""

from __future__ import annotations

from lsprotocol import types

from ctxline.ide.hover import FileHovers
from ctxline.lsp.server import Server


def register(server: Server) -> None:
    latest: FileHovers | None = None

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        nonlocal latest
        await server.scheduler.settled()
        if (found := server.locate(params.text_document.uri)) is None:
            return None
        if latest is None or not latest.is_for(*found):
            latest = FileHovers(*found, server.documents.uri)
        text = latest.at(params.position.line)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None
