"""Gives a pydantic-ai agent its instructions and notes from the AgentContext that is its `deps`.

Needs the `pydantic-ai` extra.
"""

from collections.abc import Callable

try:
    from pydantic_ai import FunctionToolset, ModelRetry, RunContext
except ModuleNotFoundError as error:
    raise ImportError("ctxline.pydantic_ai needs: pip install 'ctxline[pydantic-ai]'") from error

from ctxline.api.context import AgentContext
from ctxline.task.views import AgentContextView, ContextPolicy

__all__ = ["instructions", "notes_toolset"]


def instructions(
    max_tokens: int | None = None,
    *,
    role: str | ContextPolicy | None = None,
    goal_from_prompt: bool = False,
) -> Callable[[RunContext[AgentContext]], str]:
    """For `Agent(instructions=...)`. Before each request the files are read and budgeted anew.

    The task is the `AgentContextView` among the context's dependencies, if there is one.
    """

    def system_message(run: RunContext[AgentContext]) -> str:
        context = _context_of(run).reloaded()
        task = context.dependency(AgentContextView)
        goal = _prompt_text(run) if goal_from_prompt else None
        return context.render(max_tokens, role=role, task=task, goal=goal).message or ""

    return system_message


def notes_toolset() -> FunctionToolset[AgentContext]:
    """For `Agent(toolsets=[...])`: tools that read, write and delete the context's notes."""
    # Calls run in the order asked for, so that a read sees the write before it.
    return FunctionToolset([read_note, write_note, delete_note], sequential=True, id="notes")


def read_note(run: RunContext[AgentContext], key: str) -> str:
    """Read the note with this key. The instructions list the keys."""
    value = _context_of(run).notes.get(key)
    return f"There is no note {key!r}." if value is None else value


def write_note(run: RunContext[AgentContext], key: str, value: str) -> str:
    """Remember a value under a short key, in place of any note that has this key."""
    try:
        _context_of(run).notes.set(key, value)
    except ValueError as error:
        raise ModelRetry(str(error)) from error
    return "Saved."


def delete_note(run: RunContext[AgentContext], key: str) -> str:
    """Forget the note with this key."""
    return "Deleted." if _context_of(run).notes.delete(key) else f"There is no note {key!r}."


def _context_of(run: RunContext[AgentContext]) -> AgentContext:
    if not isinstance(run.deps, AgentContext):
        raise TypeError("run this agent with deps=<an AgentContext>")
    return run.deps


def _prompt_text(run: RunContext[AgentContext]) -> str | None:
    pieces = [run.prompt] if isinstance(run.prompt, str) else run.prompt or []
    return " ".join(piece for piece in pieces if isinstance(piece, str)).strip() or None
