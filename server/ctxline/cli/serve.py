"""`ctxline serve`: the language server."""

from __future__ import annotations

import argparse
import gc

EXAMPLES = """\
An editor starts this command and talks to it over stdin and stdout. The log goes to stderr."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    # vscode-languageclient may add this. The same id comes with `initialize`.
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(_: argparse.Namespace) -> None:
    # With no collection at all, the imports' garbage costs 10 MB; with the usual, 100 ms.
    # A full one would hold up a keystroke, so that is left to a pause in the typing.
    gc.set_threshold(5000, 10, 1_000_000)
    gc.enable()
    import asyncio
    import logging

    from ctxline.lsp.features import create_server

    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # pygls would log a traceback, which may quote a document, for each malformed message.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = create_server()
    # What the imports made lives for ever, so collections need not look at it again.
    gc.freeze()
    asyncio.run(server.run())
