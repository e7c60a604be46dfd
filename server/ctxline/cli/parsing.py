"""Arguments and help, through argparse."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping
from types import ModuleType

from ctxline._version import __version__

_EXAMPLES = """\
examples:
  ctxline check                        every loss, from every start folder
  ctxline show --agent codex api       the budget of Codex, started in api/
  ctxline render --budget 4000         the layered message, fitted to 4,000 tokens
  ctxline render --goal "fix CI"       the same, with the sections that matter to a task
  ctxline explain AGENTS.md:120        who sees this line?

Run "ctxline COMMAND --help" for a command's options."""


def parse(name: str, summary: str, command: ModuleType, arguments: list[str]) -> argparse.Namespace:
    parser = _parser(f"ctxline {name}", f"{summary.capitalize()}.", command.EXAMPLES)
    command.add_arguments(parser)
    return parser.parse_args(arguments)


def show_overview(summaries: Mapping[str, str], arguments: list[str]) -> int:
    """For --help, --version, or a missing or unknown command."""
    about = "Shows what an AI agent is told by its instruction files, and which lines it loses."
    parser = _parser("ctxline", about, _EXAMPLES)
    parser.add_argument("--version", action="version", version=f"ctxline {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in summaries.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2


def _parser(program: str, description: str, examples: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        program,
        description=description,
        epilog=examples,
        # A fixed width spares argparse the import of shutil.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
