"""textDocument/hover."""

from __future__ import annotations

from lsprotocol import types

from ctxline.ide.hover import hover_text
from ctxline.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        await server.scheduler.settled()
        found = server.locate(params.text_document.uri)
        text = found and hover_text(*found, params.position.line, server.documents.uri)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None
