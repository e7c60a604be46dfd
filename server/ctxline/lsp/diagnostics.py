"""Findings as pushed diagnostics."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from ctxline.ide.findings import Finding, findings_in
from ctxline.ide.phrases import agent_name, listed
from ctxline.ide.session import Session
from ctxline.ide.workspace import Workspace
from ctxline.lsp.documents import Document, Documents, Json
from ctxline.lsp.protocol import Protocol
from ctxline.model.codes import Severity
from ctxline.model.source import Span

SOURCE = "ctxline"
_SEVERITIES = {Severity.ERROR: 1, Severity.WARNING: 2, Severity.INFORMATION: 3}
# VS Code shows no more of one file, and each costs a measure of its line.
_MAX_FINDINGS = 500
_HINT = 4
_UNNECESSARY = 1


class Publisher:
    """Remembers what the client has, to send only what differs and to clear what is gone."""

    def __init__(self, protocol: Protocol, session: Session, documents: Documents) -> None:
        self._protocol = protocol
        self._session = session
        self._documents = documents
        self._sent: dict[str, list[Json]] = {}
        """By URI."""
        self._uris: dict[str, str] = {}
        self._findings: dict[str, list[Finding]] = {}
        self.pending: set[str] = set()

    def collect(self) -> None:
        """Adds to `pending` each path whose findings may have changed."""
        session = self._session
        if session.retired:
            session.retired.clear()
            self.pending.update(self._uris)
        for workspace in session.workspaces.values():
            touched = workspace.ledger.take_touched()
            self.pending |= touched
            reals = {session.real(path) for path in touched} if session.buffers else set()
            self.pending.update(
                path for path, each in session.buffers.items() if each.real in reals
            )

    def publish(self, path: str, *, always: bool = False) -> None:
        """While launches wait to be rebuilt, what they found last time stands in for them."""
        findings = self.findings_at(path)
        diagnostics: list[Json] = []
        for finding in findings[:_MAX_FINDINGS]:
            diagnostics += self.diagnostics_for(finding)
        uri, document = self._documents.uri(path), self._documents.open.get(path)
        old_uri = self._uris.pop(path, uri)
        self._findings.pop(path, None)
        if diagnostics or document:
            self._uris[path], self._findings[path] = uri, findings
        # Through a linked folder two paths can have one URI. An open document speaks for both.
        if old_uri != uri and not self._documents.is_open(old_uri):
            self._send(old_uri, [])
            self.pending.update(other for other, each in self._uris.items() if each == old_uri)
        if document or not self._documents.is_open(uri):
            self._send(uri, diagnostics, document, always=always)

    def findings_at(self, path: str) -> list[Finding]:
        """For an open file, these include findings under any other name that links give it."""
        found: dict[object, Finding] = {}
        for workspace in self._session.workspaces.values():
            if not workspace.is_planned:
                continue
            fresh = [
                finding
                for name in self._names_of(workspace, path)
                for finding in findings_in(workspace, name)
            ]
            covered = {(each.code, each.agents) for each in fresh}
            waiting = [
                each
                for each in self._findings.get(path, ())
                if each.launch in workspace.stale and (each.code, each.agents) not in covered
            ]
            for each in fresh + waiting:
                found.setdefault((each.code, each.agents, each.message, *each.ranges), each)
        return list(found.values())

    def _names_of(self, workspace: Workspace, path: str) -> list[str]:
        buffer = self._session.buffers.get(path)
        if buffer is None:
            return [path]
        return [path, *sorted(workspace.ledger.links_to(buffer.real) - {path})]

    def diagnostics_for(self, finding: Finding) -> Iterator[Json]:
        common = {"source": SOURCE, "code": finding.code.value}
        diagnostic = {
            "range": self.range_of(finding),
            "severity": _SEVERITIES[finding.severity],
            "message": finding.message,
            **common,
        }
        if finding.related:
            diagnostic["relatedInformation"] = [
                {
                    "location": {"uri": self._documents.uri(path), "range": _line_start(line - 1)},
                    "message": message,
                }
                for path, line, message in finding.related
            ]
        yield diagnostic
        message = f"Not sent to {listed([agent_name(agent) for agent in finding.agents], most=8)}."
        for span in finding.lost:
            hint = {"severity": _HINT, "tags": [_UNNECESSARY], "message": message}
            yield {"range": self._documents.range(span), **hint, **common}

    def range_of(self, finding: Finding) -> Json:
        """The first line only: the rest is greyed, not squiggled."""
        if finding.spans:
            return self._documents.range(_first_line(finding.spans[0]))
        line = finding.ranges[0][0] - 1
        workspace = self._session.workspace_for(finding.path)
        if workspace is None:
            return _line_start(line)
        return self._documents.range(workspace.reader().source(finding.path).line(line))

    def _send(
        self,
        uri: str,
        diagnostics: list[Json],
        document: Document | None = None,
        *,
        always: bool = False,
    ) -> None:
        if self._sent.pop(uri, []) != diagnostics or always:
            params: Json = {"uri": uri, "diagnostics": diagnostics}
            params |= {"version": document.version} if document else {}
            self._protocol.send_plain(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
        if diagnostics:
            self._sent[uri] = diagnostics


def _first_line(span: Span) -> Span:
    line = span.source.line(span.source.line_at(span.start))
    return Span(span.source, max(span.start, line.start), max(span.start, min(span.end, line.end)))


def _line_start(line: int) -> Json:
    position = {"line": line, "character": 0}
    return {"start": position, "end": position}
