"""A repository as it was at a commit, read from git without a checkout."""

from __future__ import annotations

import os
import subprocess

from ctxline.files.paths import child, is_within, upwards
from ctxline.files.store import FILE, FOLDER, LINK, MISSING, Content, Entry, Store

# Nothing that a repository's own config names may run, and nothing may be fetched.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--literal-pathspecs")
_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"


class GitError(Exception):
    """Its message is one line for the user."""


class GitTree:
    """What a commit cannot know comes from `disk`: ignored files, submodules, and all outside."""

    def __init__(self, disk: Store, folder: str, ref: str) -> None:
        self._disk = disk
        self._top = folder
        top = self._git("rev-parse", "--show-toplevel", failure=f"{folder} is not in a repository")
        self._top = os.path.realpath(os.fsdecode(top.rstrip(b"\r\n")))
        self._objects: dict[str, tuple[str, str]] = {}
        self._children: dict[str, list[str]] = {self._top: []}
        self._contents: dict[str, Content] = {}
        self._from_disk: set[str] = set()
        self.unreadable: list[str] = []
        """Files that the commit names and the clone lacks, as a partial clone may."""
        for record in self._git("ls-tree", "-r", "-t", "-z", self._commit(ref)).split(b"\0")[:-1]:
            about, _, name = os.fsdecode(record).partition("\t")
            mode, _, object_id = about.split()
            self._add(name, mode, object_id)
        ignored = self._git("ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
        for name in [".git", *map(os.fsdecode, ignored.split(b"\0")[:-1])]:
            self._add(name.rstrip("/"), _SUBMODULE, "")

    def entry(self, path: str) -> Entry:
        if self._is_on_disk(path):
            return self._disk.entry(path)
        if path in self._children:
            return Entry(FOLDER)
        if path not in self._objects:
            return Entry(MISSING)
        is_link = self._objects[path][0] == _LINK
        return Entry(LINK, os.fsdecode(self._blob(path))) if is_link else Entry(FILE)

    def content(self, path: str) -> Content:
        if self._is_on_disk(path):
            return self._disk.content(path)
        if path not in self._contents:
            self._contents[path] = Content.of(self._as_checked_out(path, self._blob(path)))
        return self._contents[path]

    def names(self, folder: str) -> tuple[str, ...] | None:
        if self._is_on_disk(folder):
            return self._disk.names(folder)
        return tuple(self._children.get(folder, ()))

    def scan(self, folder: str) -> tuple[list[str], list[str]] | None:
        if self._is_on_disk(folder):
            return self._disk.scan(folder)
        found: tuple[list[str], list[str]] = [], []
        for name in self._children.get(folder, ()):
            path = child(folder, name)
            is_ours = path not in self._from_disk
            is_folder = path in self._children if is_ours else self.entry(path).kind is FOLDER
            found[not is_folder].append(name)
        return found

    def _add(self, name: str, mode: str, object_id: str) -> None:
        path = child(self._top, name.replace("/", os.sep))
        if path in self._objects or path in self._children:
            return
        folder, base = os.path.split(path)
        if folder not in self._children:
            self._add(name.rpartition("/")[0], _FOLDER, "")
        self._children.setdefault(folder, []).append(base)
        self._objects[path] = mode, object_id
        if mode == _FOLDER:
            self._children[path] = []
        elif mode == _SUBMODULE:
            self._from_disk.add(path)

    def _is_on_disk(self, path: str) -> bool:
        return not is_within(path, self._top) or not self._from_disk.isdisjoint(upwards(path))

    def _commit(self, ref: str) -> str:
        is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == b"true"
        failure = f'git knows no commit "{ref}"'
        failure += " in this shallow clone; fetch it first" if is_shallow else ""
        arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return self._git(*arguments, failure=failure).decode().strip()

    def _blob(self, path: str) -> bytes:
        try:
            return self._git("cat-file", "blob", self._objects[path][1])
        except GitError:
            self.unreadable.append(path)
            return b""

    def _as_checked_out(self, path: str, data: bytes) -> bytes:
        """Where git turns LF into CRLF on checkout, that alone must not move a cut."""
        is_here = self._disk.entry(path).kind is FILE
        if is_here and b"\r\n" not in data and b"\r\n" in self._disk.content(path).data:
            line_ends = self._git("ls-files", "--eol", "--", path).split()
            autocrlf = self._git("config", "--default", "", "core.autocrlf").strip()
            if line_ends[:1] == [b"i/lf"] and (autocrlf == b"true" or line_ends[2] != b"attr/"):
                return data.replace(b"\n", b"\r\n")
        return data

    def _git(self, *arguments: str, failure: str = "") -> bytes:
        env = os.environ | {"GIT_NO_LAZY_FETCH": "1", "NoDefaultCurrentDirectoryInExePath": "1"}
        try:
            done = subprocess.run(
                [*_GIT, "-C", self._top, *arguments],
                capture_output=True,
                stdin=subprocess.DEVNULL,
                env=env,
            )
        except OSError as error:
            raise GitError(f"--since needs git, which did not start: {error.strerror}") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            is_expected = failure and "dubious" not in said
            raise GitError(failure if is_expected else f"git {arguments[0]} failed: {said}")
        return done.stdout
