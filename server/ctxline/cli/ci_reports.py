"""Findings for a CI system: SARIF 2.1.0, and GitHub's workflow commands."""

from __future__ import annotations

import os
from urllib.parse import quote

from ctxline._version import __version__
from ctxline.cli import terminal
from ctxline.files.paths import relative
from ctxline.ide.findings import Finding
from ctxline.ide.phrases import printable
from ctxline.ide.plan import nearest_holding
from ctxline.ide.workspace import Workspace
from ctxline.model.codes import MEANINGS, Severity

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFORMATION: "note"}
_GITHUB_LEVELS = _SARIF_LEVELS | {Severity.INFORMATION: "notice"}


def write_sarif(workspace: Workspace, findings: list[Finding]) -> None:
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in MEANINGS.items()]
    run = {
        "tool": {"driver": {"name": "ctxline", "version": __version__, "rules": rules}},
        "results": [_result(finding, _checkout(workspace)) for finding in findings],
    }
    terminal.write_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def write_github(workspace: Workspace, findings: list[Finding]) -> None:
    terminal.write_lines(_command(finding, _checkout(workspace)) for finding in findings)


def _checkout(workspace: Workspace) -> str:
    """CI systems take paths from the top of the repository, which may lie above the workspace."""
    return nearest_holding(workspace.root, ".git") or workspace.root


def _result(finding: Finding, top: str) -> dict[str, object]:
    return {
        "ruleId": finding.code,
        "level": _SARIF_LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.path, top, finding.ranges[0][0], finding.ranges[-1][1])],
        "relatedLocations": [
            {"id": index, "message": _message(text), **_location(path, top, line, line)}
            for index, (path, line, text) in enumerate(finding.related)
        ],
        "properties": {"agents": finding.agents},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make a link."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _location(path: str, top: str, first: int, last: int) -> dict[str, object]:
    artifact = {"uri": quote(os.fsencode(relative(path, top))), "uriBaseId": "%SRCROOT%"}
    region = {"startLine": first, "endLine": last}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _command(finding: Finding, top: str) -> str:
    path = _escaped(printable(relative(finding.path, top))).replace(":", "%3A").replace(",", "%2C")
    place = f"file={path},line={finding.ranges[0][0]},endLine={finding.ranges[-1][1]}"
    level = _GITHUB_LEVELS[finding.severity]
    return f"::{level} {place},title=ctxline {finding.code}::{_escaped(finding.message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25")
