"""Template filters that write numbers as words, so that a sentence can take them from their constants."""

from django import template

register = template.Library()

SMALL_NUMBERS = """
    zero one two three four five six seven eight nine
    ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS_BY_NUMBER = {
    **dict(enumerate(SMALL_NUMBERS.split())),
    **dict(zip(range(20, 100, 10), TENS.split(), strict=True)),
}
WORDS_BY_SHARE = {1 / 2: "half", 1 / 3: "a third", 1 / 4: "a quarter", 1 / 5: "a fifth", 1 / 10: "a tenth"}


@register.filter
def in_words(number: int) -> str:
    """Return a number below 100 as a word if one word is enough, and any other number in digits."""
    return WORDS_BY_NUMBER.get(number, f"{number:,}")


@register.filter
def count_or_none(number: int) -> str:
    """Return a count in digits, or "none" for zero."""
    return f"{number:,}" if number else "none"


@register.filter
def share_in_words(share: float) -> str:
    """Return a simple share in words, such as "a quarter", and any other share as a percentage."""
    return WORDS_BY_SHARE.get(share, f"{share:.0%}")
