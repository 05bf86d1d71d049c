"""Generate the inflected forms of English words, such as "cries" and "crying" from "cry".

The markers match these forms and do not stem the text, because stemming would find "numb" in "number".
"""

import re
from collections.abc import Callable, Iterator
from itertools import product

# One or more words.
Phrase = tuple[str, ...]

# Each entry is a word, followed by the forms that the regular rules would get wrong.
_VERB_ENTRIES = """
    bleed bled, burn burnt burned, dream dreamt dreamed, feel felt, fly flew flown, freeze froze frozen,
    go goes went gone, hear heard, hurt hurt, panic panicked panicking, regret regretted regretting, sit sat,
    smell smelt smelled, sting stung, stink stank stunk, throw threw thrown, upset upsetting, weep wept
"""
_NOUN_ENTRIES = """
    foot feet, tooth teeth, child children, man men, woman women, mouse mice, goose geese, knife knives,
    shelf shelves, wolf wolves, werewolf werewolves, elf elves, loaf loaves, scarf scarves,
    wife wives, potato potatoes, tomato tomatoes, criterion criteria, phenomenon phenomena,
    analysis analyses, hypothesis hypotheses, basis bases, stomach stomachs
"""
# A word of one syllable that ends in one vowel and one consonant doubles the consonant: "hum", "humming".
_DOUBLES_LAST_LETTER = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
# A final y after a consonant becomes i: "cry", "cried".
_ENDS_IN_CONSONANT_Y = re.compile(r".*[^aeiou]y")


def _parse_irregular_forms(entries: str) -> dict[str, list[str]]:
    return {word: forms for word, *forms in map(str.split, entries.split(","))}


_IRREGULAR_VERBS = _parse_irregular_forms(_VERB_ENTRIES)
_IRREGULAR_NOUNS = _parse_irregular_forms(_NOUN_ENTRIES)


def expand_word_list(
    *, nouns: str = "", verbs: str = "", adjectives: str = "", fixed: str = ""
) -> frozenset[Phrase]:
    """Return the listed words and phrases with all their inflected forms.

    Commas separate the entries, and `a|b` means either word. A verb phrase is inflected at its first word,
    and a noun or adjective phrase at its last. The `fixed` entries are not inflected.
    """
    return frozenset(
        (
            *_expand_entries(nouns, _inflect_noun, position=-1),
            *_expand_entries(verbs, _inflect_verb, position=0),
            *_expand_entries(adjectives, _inflect_adjective, position=-1),
            *_expand_entries(fixed, lambda word: [], position=0),
        )
    )


def _expand_entries(entries: str, inflect: Callable[[str], list[str]], *, position: int) -> Iterator[Phrase]:
    for entry in filter(str.strip, entries.split(",")):
        alternatives = [part.split("|") for part in entry.split()]
        alternatives[position] = [form for word in alternatives[position] for form in (word, *inflect(word))]
        yield from product(*alternatives)


def _inflect_noun(word: str) -> list[str]:
    return _IRREGULAR_NOUNS.get(word) or [_add_s(word)]


def _inflect_verb(word: str) -> list[str]:
    participle = word + "ing" if _ENDS_IN_CONSONANT_Y.fullmatch(word) else _add_suffix(word, "ing")
    past_forms = _IRREGULAR_VERBS.get(word) or [_add_suffix(word, "ed")]
    return [_add_s(word), participle, *past_forms]


def _inflect_adjective(word: str) -> list[str]:
    stem = word[:-1] + "i" if _ENDS_IN_CONSONANT_Y.fullmatch(word) else word
    # Some words change their y ("happily") and some keep it ("shyly"), so both spellings are made.
    derived = [base + suffix for base in (stem, word) for suffix in ("ly", "ness")]
    if word.endswith("le"):
        derived.append(word[:-1] + "y")
    return [_add_suffix(word, "er"), _add_suffix(word, "est"), *derived]


def _add_s(word: str) -> str:
    if _ENDS_IN_CONSONANT_Y.fullmatch(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _add_suffix(word: str, suffix: str) -> str:
    """Add a suffix that starts with a vowel, such as "ed" or "est"."""
    if _ENDS_IN_CONSONANT_Y.fullmatch(word):
        return word[:-1] + "i" + suffix
    if _DOUBLES_LAST_LETTER.fullmatch(word):
        return word + word[-1] + suffix
    return word.removesuffix("e") + suffix
