"""What counts as white space in each language that an agent is written in."""

_COMMON = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)

BOM = "\ufeff"
UNICODE = _COMMON + "\x85"
"""The White_Space property, which Rust trims."""
JAVASCRIPT = _COMMON + BOM
PYTHON = UNICODE + "\x1c\x1d\x1e\x1f"


def with_lf(text: str) -> str:
    """`text` with every line end as LF. Line and column numbers do not change."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
