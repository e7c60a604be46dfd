"""OpenClaw's digest and cuts, on random text, against plain forms of the same rules."""

import random
import re

import pytest

from ctxline.agents.openclaw.cutting import cut_plain, cut_with_digest
from ctxline.agents.openclaw.digest import choose, rules_in
from ctxline.model.units import utf16_length

STARTS = ["", "", "", "- ", "\t* ", "# ", "####### ", "7) ", "-", "```", "\ufeff"]
STRONG = ["MUST", "do \t not", "(secret)", "éscoped", "🔴", "a禁止b"]
WEAK = ["test", "a PR.", "務必"]
PLAIN = ["", "words", "tests", "must_", "😀" * 130, "a  b\xa0" * 70, "\r"]


def random_lines(rng):
    """Each line, with the list that its words come from."""
    kinds = rng.choices([STRONG, WEAK, PLAIN], [1, 1, 4], k=rng.randint(1, 60))
    return [
        (rng.choice(STARTS) + " " * (kind is not PLAIN) + rng.choice(kind), kind) for kind in kinds
    ]


def squeezed(line):
    line = " ".join(line.replace("\ufeff", " ").split())
    if utf16_length(line) <= 240:
        return line
    return line.encode("utf-16-le")[:478].decode("utf-16-le", "ignore") + "…"


def plain_digest(lines, room):
    items, lead = [], ""
    for written, kind in lines:
        line = squeezed(written)
        if not line or line.startswith("```"):
            lead = ""
        elif kind is not PLAIN or re.match(r"(#{1,6}|[-*]|7\)) ", line):
            items.append((lead + line, kind is STRONG))
            lead = ""
        else:
            lead = line + "\n"
    taken = set()

    def joined(indexes):
        return "\n".join(items[index][0] for index in sorted(indexes))

    for index in [*(n for n, item in enumerate(items) if item[1]), *range(len(items))]:
        if utf16_length(joined(taken | {index})) <= room:
            taken.add(index)
    return joined(taken)


@pytest.mark.parametrize("seed", range(5))
def test_the_digest_is_the_plain_one_and_knows_its_source(seed):
    rng = random.Random(seed)
    for _ in range(60):
        lines, room = random_lines(rng), rng.randint(0, 900)
        text = "\n".join(line for line, _ in lines)
        digest = [line for rule in choose(rules_in(text), room) for line in rule.lines]
        assert "\n".join(line.text for line in digest) == plain_digest(lines, room)
        for shown, start, end in digest:
            assert squeezed(text[start:end]) == shown.removesuffix("…").rstrip()


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_fits_its_room_and_keeps_both_ends_apart(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = "\n".join(line for line, _ in random_lines(rng)) + "ab"
        room = rng.randint(1, min(utf16_length(text) - 1, rng.choice([150, 5000])))
        plain = cut_plain(text, "SOUL.md", room)
        assert room - 5 <= plain.cost
        for cut in plain, cut_with_digest(text, rules_in(text), room):
            kept = text[: cut.head] + text[len(text) - cut.tail :]
            assert cut.head + cut.tail < len(text)
            assert utf16_length(kept) + sum(rule.size for rule in cut.digest) < cut.cost <= room


def test_one_character_over_the_usual_limit_costs_108():
    cut = cut_plain("x" * 20_001, "SOUL.md", 20_000)
    assert (cut.head, cut.tail) == (14_920, 4_973)
