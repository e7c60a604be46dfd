"""`check --since`: the workspace as it was at a commit."""

from __future__ import annotations

import os

from ctxline.cli.options import raise_failures
from ctxline.cli.terminal import CannotRun
from ctxline.files.disk import Disk
from ctxline.files.git_tree import GitError, GitTree
from ctxline.files.paths import relative
from ctxline.ide.findings import Finding
from ctxline.ide.plan import Scope
from ctxline.ide.regressions import new_findings
from ctxline.ide.workspace import Workspace


class Baseline:
    def __init__(self, scope: Scope, ref: str) -> None:
        self._ref = ref
        try:
            self._tree = GitTree(Disk(), scope.root, ref)
        except GitError as error:
            raise CannotRun(str(error)) from None
        self._workspace = Workspace(self._tree, os.environ, scope).settle()
        self._check()

    def new_findings(self, workspace: Workspace) -> list[Finding]:
        findings = list(new_findings(self._workspace, workspace))
        self._check()
        return findings

    def _check(self) -> None:
        raise_failures(self._workspace)
        for path in self._tree.unreadable:
            name = relative(path, self._workspace.root)
            raise CannotRun(f'this clone lacks {name} as of "{self._ref}"; fetch it first')
