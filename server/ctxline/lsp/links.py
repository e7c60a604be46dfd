"""textDocument/documentLink: imports as links."""

from __future__ import annotations

from lsprotocol import types

from ctxline.ide.annotations import imports_in
from ctxline.lsp.documents import Json
from ctxline.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def links(params: types.DocumentLinkParams) -> list[Json]:
        await server.scheduler.settled()
        found = server.locate(params.text_document.uri)
        imports = imports_in(found[0], server.session.real(found[1])) if found else []
        return [
            {"range": server.documents.range(span), "target": server.documents.uri(target)}
            for span, target in imports
        ]
