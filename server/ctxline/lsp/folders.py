"""The editor's workspace folders."""

from __future__ import annotations

import os

from lsprotocol import types

from ctxline.lsp.configuration import ask_for_settings
from ctxline.lsp.server import Server
from ctxline.lsp.uris import path_of


def register(server: Server) -> None:
    def add(uri: str) -> None:
        if named := path_of(uri):
            real = os.path.realpath(named)
            server.documents.folders[real] = named
            server.session.add_folder(real)

    def remove(uri: str) -> None:
        for real, named in list(server.documents.folders.items()):
            if named == path_of(uri):
                del server.documents.folders[real]
                server.session.remove_folder(real)

    def open_first_folders() -> None:
        uris = [folder.uri for folder in server.workspace.folders.values()]
        for uri in uris or filter(None, [server.workspace.root_uri]):
            add(uri)
        ask_for_settings(server)

    server.on_initialized.append(open_first_folders)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            remove(folder.uri)
        for folder in params.event.added:
            add(folder.uri)
        server.session.adopt_lone_files()
        if params.event.added:
            ask_for_settings(server)
