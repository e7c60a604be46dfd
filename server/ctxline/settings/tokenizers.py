"""The ways of counting tokens that can be chosen."""

from __future__ import annotations

from importlib.util import find_spec

TOKENIZERS = ("chars/4", "o200k")


def require_tokenizer(name: str) -> str:
    """Raises ValueError if there is no such tokenizer, or it is not installed."""
    if name not in TOKENIZERS:
        raise ValueError(f'there is no tokenizer "{name}". The choices are {", ".join(TOKENIZERS)}')
    if name == "o200k" and find_spec("toktok") is None:
        raise ValueError("o200k needs an extra: pip install 'ctxline[o200k]'")
    return name
