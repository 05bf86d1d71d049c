"""The English forms of listed words. They are generated, since stemming finds "numb" in "number"."""

import re
from collections.abc import Callable, Iterator
from itertools import product

Phrase = tuple[str, ...]

_VERBS = """
    bleed bled, burn burnt burned, dream dreamt dreamed, feel felt, fly flew flown, freeze froze frozen,
    go goes went gone, hear heard, hurt hurt, panic panicked panicking, regret regretted regretting, sit sat,
    smell smelt smelled, sting stung, stink stank stunk, throw threw thrown, upset upsetting, weep wept
"""
_NOUNS = """
    foot feet, tooth teeth, child children, man men, woman women, mouse mice, goose geese, knife knives,
    shelf shelves, wolf wolves, werewolf werewolves, elf elves, loaf loaves, scarf scarves,
    wife wives, potato potatoes, tomato tomatoes, criterion criteria, phenomenon phenomena,
    analysis analyses, hypothesis hypotheses, basis bases, stomach stomachs
"""
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_SOFT_Y = re.compile(r".*[^aeiou]y")


def _table(entries: str) -> dict[str, list[str]]:
    return {word: others for word, *others in map(str.split, entries.split(","))}


_IRREGULAR_VERBS, _IRREGULAR_NOUNS = _table(_VERBS), _table(_NOUNS)


def forms(*, nouns: str = "", verbs: str = "", adjectives: str = "", fixed: str = "") -> frozenset[Phrase]:
    """Entries are parted by commas, and `a|b` is either word. A phrase bends at its verb or its last word."""
    return frozenset(
        (
            *_bent(nouns, -1, _noun),
            *_bent(verbs, 0, _verb),
            *_bent(adjectives, -1, _adjective),
            *_bent(fixed, 0, lambda word: []),
        )
    )


def _bent(entries: str, place: int, bend: Callable[[str], list[str]]) -> Iterator[Phrase]:
    for entry in filter(str.strip, entries.split(",")):
        slots = [slot.split("|") for slot in entry.split()]
        slots[place] = [form for word in slots[place] for form in (word, *bend(word))]
        yield from product(*slots)


def _noun(word: str) -> list[str]:
    return _IRREGULAR_NOUNS.get(word) or [_with_s(word)]


def _verb(word: str) -> list[str]:
    ing = word + "ing" if _SOFT_Y.fullmatch(word) else _ending(word, "ing")
    return [_with_s(word), ing, *(_IRREGULAR_VERBS.get(word) or [_ending(word, "ed")])]


def _adjective(word: str) -> list[str]:
    stem = word[:-1] + "i" if _SOFT_Y.fullmatch(word) else word
    derived = [base + ending for base in (stem, word) for ending in ("ly", "ness")]
    if word.endswith("le"):
        derived.append(word[:-1] + "y")
    return [_ending(word, "er"), _ending(word, "est"), *derived]


def _with_s(word: str) -> str:
    if _SOFT_Y.fullmatch(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _ending(word: str, ending: str) -> str:
    if _SOFT_Y.fullmatch(word):
        return word[:-1] + "i" + ending
    if _DOUBLES.fullmatch(word):
        return word + word[-1] + ending
    return word.removesuffix("e") + ending
