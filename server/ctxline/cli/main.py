"""Picks the command and loads only its module."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

from ctxline._version import __version__
from ctxline.cli.terminal import CannotRun, complain

_COMMANDS = {
    "check": "report the text that agents lose; exit 1 if there is any",
    "show": "show each layer's size and fate, and the headroom",
    "render": "print the text that reaches the model",
    "explain": "say which agents get a file or a line, and why",
    "plan": "print a planning view: what matters to a goal",
    "notes": "set, get, list or delete the notes that last between runs",
    "agents": "list the profiles, and why each is on or off here",
    "serve": "run the language server on stdio",
}
_EXAMPLES = """\
examples:
  ctxline check                        every loss, from every start folder
  ctxline show --agent codex api       the budget of Codex, started in api/
  ctxline render --budget 4000         the layered message, fitted to 4,000 tokens
  ctxline render --goal "fix CI"       the same, with the sections that matter to a task
  ctxline explain AGENTS.md:120        who sees this line?

Run "ctxline COMMAND --help" for a command's options."""


def run() -> NoReturn:
    """The entry point. A short run is quicker with no garbage collection and no teardown."""
    gc.disable()
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    sys.stderr.flush()
    os._exit(status)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in _COMMANDS:
        overview = _overview()
        overview.parse_args(arguments[:1])
        overview.print_help(sys.stderr)
        return 2
    name = arguments[0]
    command = import_module(f"ctxline.cli.{name}")
    parser = _parser(f"ctxline {name}", f"{_COMMANDS[name].capitalize()}.", command.EXAMPLES)
    command.add_arguments(parser)
    try:
        status: int = command.run(parser.parse_args(arguments[1:]))
    except CannotRun as error:
        complain(str(error))
        return 2
    return status


def _overview() -> argparse.ArgumentParser:
    about = "Shows what an AI agent is told by its instruction files, and which lines it loses."
    parser = _parser("ctxline", about, _EXAMPLES)
    parser.add_argument("--version", action="version", version=f"ctxline {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _parser(program: str, description: str, examples: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        program,
        description=description,
        epilog=examples,
        # A fixed width spares argparse the import of shutil.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
