"""A fix as one WorkspaceEdit, so that one undo reverts it."""

from __future__ import annotations

from collections.abc import Iterator

from ctxline.files.decoding import as_an_editor_shows
from ctxline.fixes.proposal import Proposal
from ctxline.ide.workspace import Workspace
from ctxline.lsp.documents import Json
from ctxline.lsp.server import Server
from ctxline.model.source import Source, Span


def workspace_edit(server: Server, workspace: Workspace, proposal: Proposal) -> Json | None:
    """None if it needs to create, rename or delete a file, and the client says that it cannot."""
    changes = list(_changes(server, workspace, proposal))
    capabilities = server.client_capabilities.workspace
    abilities = capabilities and capabilities.workspace_edit
    kinds = {change["kind"] for change in changes if "kind" in change}
    if not abilities:
        return {"documentChanges": changes} if kinds else _plain(changes)
    if not kinds <= set(abilities.resource_operations or ()):
        return None
    return {"documentChanges": changes} if kinds or abilities.document_changes else _plain(changes)


def _plain(changes: list[Json]) -> Json:
    return {"changes": {change["textDocument"]["uri"]: change["edits"] for change in changes}}


def _changes(server: Server, workspace: Workspace, proposal: Proposal) -> Iterator[Json]:
    files, uri = workspace.reader(), server.documents.uri
    if proposal.rename:
        old, new = proposal.rename
        yield from _text_change(server, old, files.content(old).data, proposal.files[new] or b"")
        yield {"kind": "rename", "oldUri": uri(old), "newUri": uri(new)}
        return
    for path, data in proposal.files.items():
        if data is None:
            yield {"kind": "delete", "uri": uri(path)}
            continue
        if not files.is_file(path):
            yield {"kind": "create", "uri": uri(path)}
        yield from _text_change(server, path, files.content(path).data, data)


def _text_change(server: Server, real: str, before: bytes, after: bytes) -> Iterator[Json]:
    """One edit of whole lines, from the first that differs to the last."""
    old, new = Source(real, as_an_editor_shows(before)), Source(real, as_an_editor_shows(after))
    if old.text == new.text:
        return
    old_lines, new_lines = _lines(old), _lines(new)
    first = _common(old_lines[:-1], new_lines[:-1])
    last = _common(old_lines[first:][::-1], new_lines[first:][::-1])
    start, tail = old.line_starts[first], len("".join(old_lines[len(old_lines) - last :]))
    span = Span(old, start, len(old.text) - tail)
    edit = {
        "range": server.documents.range(span),
        "newText": new.text[start : len(new.text) - tail],
    }
    # If the file is open through a link, that buffer is the one to edit.
    path = next((name for name, each in server.session.buffers.items() if each.real == real), real)
    document = server.documents.open.get(path)
    identifier = {"uri": server.documents.uri(path), "version": document and document.version}
    yield {"textDocument": identifier, "edits": [edit]}


def _lines(source: Source) -> list[str]:
    starts = source.line_starts
    return [source.text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
