"""Proven fixes as quick fixes."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ctxline.ide.findings import Finding
from ctxline.ide.phrases import printable
from ctxline.ide.workspace import Workspace
from ctxline.lsp.documents import Json
from ctxline.lsp.server import Server

if TYPE_CHECKING:
    from ctxline.fixes.proposal import Fix

_SAVE_COMMAND = "ctxline.saveAsUtf8"
_MAX_FINDINGS = 5
_RESPITE_SECONDS = 0.02


def register(server: Server) -> None:
    actions = _Actions(server)
    server.scheduler.on_changed.append(actions.forget)
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_action(params: types.CodeActionParams) -> list[Json]:
        if not any(kind in ("", "quickfix") for kind in params.context.only or [""]):
            return []
        # Proving takes a while, so it gives way to whatever the editor sends, and starts again.
        while True:
            await server.scheduler.settled()
            found = server.locate(params.text_document.uri)
            try:
                return actions.at(*found, params.range) if found else []
            except _InterruptedError:
                await asyncio.sleep(_RESPITE_SECONDS)

    @server.command(_SAVE_COMMAND)
    def save_as_utf8(*arguments: Any) -> None:
        actions.save(str(arguments[0]) if arguments else "")


class _InterruptedError(Exception):
    pass


class _Actions:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._proven: dict[object, list[Fix]] = {}
        """Editors ask again at each move of the cursor."""
        self._saves: dict[str, tuple[bytes, bytes]] = {}

    def forget(self) -> None:
        self._proven.clear()

    def at(self, workspace: Workspace, path: str, asked: types.Range) -> list[Json]:
        findings = [
            each for each in self._server.publisher.findings_at(path) if _meets(each, asked)
        ]
        actions: dict[str, Json] = {}
        for finding in findings[:_MAX_FINDINGS]:
            diagnostic = next(self._server.publisher.diagnostics_for(finding))
            is_first = True
            for fix in self._fixes(workspace, finding):
                if how := self._how_to_apply(workspace, fix):
                    action = how | {
                        "title": fix.title,
                        "kind": "quickfix",
                        "diagnostics": [diagnostic],
                        "isPreferred": is_first and fix.may_be_preferred,
                    }
                    actions.setdefault(fix.title, action)
                    is_first = False
        return list(actions.values())

    def save(self, path: str) -> None:
        """No LSP edit can change an encoding, so the server writes the file when asked."""
        from ctxline.files.writing import write_all

        if path not in self._saves:
            raise JsonRpcInvalidParams(f"No change of encoding was offered for {printable(path)}.")
        before, after = self._saves.pop(path)
        try:
            write_all({path: after}, {path: before})
        except OSError as error:
            message = printable(f"ctxline did not save {path}: {error.strerror}.")
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, message)
            )

    def _fixes(self, workspace: Workspace, finding: Finding) -> list[Fix]:
        from ctxline.fixes.offers import fixes_for

        key = self._server.session.revision, finding.path, finding.ranges[0], finding.message
        if key not in self._proven:
            usual, workspace.checkpoint = workspace.checkpoint, self._give_way
            try:
                self._proven[key] = list(fixes_for(workspace, finding))
            finally:
                workspace.checkpoint = usual
        return self._proven[key]

    def _give_way(self) -> None:
        if self._server.has_input():
            raise _InterruptedError

    def _how_to_apply(self, workspace: Workspace, fix: Fix) -> Json | None:
        from ctxline.lsp.workspace_edits import workspace_edit

        if not fix.proposal.changes_encoding:
            edit = workspace_edit(self._server, workspace, fix.proposal)
            return edit and {"edit": edit}
        ((path, data),) = fix.proposal.files.items()
        buffers = self._server.session.buffers.values()
        if any(buffer.real == path and buffer.is_modified for buffer in buffers):
            return None
        self._saves[path] = workspace.reader().content(path).data, data or b""
        return {"command": {"title": fix.title, "command": _SAVE_COMMAND, "arguments": [path]}}


def _meets(finding: Finding, asked: types.Range) -> bool:
    """A fix is offered anywhere in the grey text, not only on the squiggle."""
    ranges = finding.ranges + [span.lines for span in finding.lost]
    return any(first <= asked.end.line + 1 and asked.start.line < last for first, last in ranges)
