"""`ctxline check`: the findings of every launch."""

from __future__ import annotations

import argparse

from ctxline.cli import options, reports
from ctxline.ide.findings import all_findings
from ctxline.model.codes import Severity

EXAMPLES = """\
examples:
  ctxline check
  ctxline check api --agent codex
  ctxline check --format json

exit status: 0, no warning or error; 1, some; 2, could not run"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser)
    options.add_launch_flags(parser)
    parser.add_argument("--format", choices=list(reports.FORMATS), default="text")


def run(flags: argparse.Namespace) -> int:
    workspace = options.open_workspace(
        options.scope_for(flags, options.existing_folder(flags.folder))
    )
    findings = all_findings(workspace)
    reports.FORMATS[flags.format](workspace, findings)
    return int(any(finding.severity is not Severity.INFORMATION for finding in findings))
