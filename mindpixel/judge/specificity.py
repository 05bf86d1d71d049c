"""Find the personal details in a text: the speaker, their family and friends, and named times and places."""

import re

_NUMBER = (
    r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?)"
)
_PEOPLE = (
    "mum|mom|mother|dad|father|parent|brother|sister|son|daughter|wife|husband|partner|aunt|uncle|cousin"
    "|gran|granny|grandma|grandpa|grandad|grandmother|grandfather|grandparent|friend|teacher|neighbou?r"
    "|boss|dog|cat"
)
_PERIODS = "night|week|weekend|month|year|spring|summer|autumn|fall|winter"

# These phrases are matched first, so that the "I" or "my" in them does not count. "I think" could open
# anyone's answer, and "I don't have" describes nothing that happened.
_IMPERSONAL = r"""
    i\s+(?:(?:really|just|also|personally|honestly|do)\s+)?
        (?:think|believe|guess|suppose|reckon|mean|agree|disagree|imagine|assume|understand|see|know
        |feel\s+(?:that|like)|don'?t|do\s+not|can'?t|cannot)
    | i(?:'d|\s+would)\s+(?:say|think|guess|argue)
    | i(?:'m|\s+am)\s+(?:not\s+)?(?:sure|certain|sorry|an\s+ai)
    | (?:in|from)\s+my\s+(?:opinion|view|perspective|point\s+of\s+view)
    | (?:seems?|sounds?)\s+to\s+me | if\s+you\s+ask\s+me | let\s+me | i\.e
"""
_PERSONAL = rf"""
    when\s+i\s+was(?:\s+(?:about\s+|around\s+)?(?:{_NUMBER}(?:\s+years\s+old)?|little|young(?:er)?))?
    | (?:at\s+(?:the\s+)?age\s+(?:of\s+)?|aged\s+){_NUMBER}
    | {_NUMBER}\s+(?:(?:day|week|month|year)s?\s+ago|years\s+old)
    | (?:in|since|of|around)\s+(?:1[89]|20)\d\d
    | yesterday | last\s+(?:{_PERIODS}) | this\s+morning
    | (?:my|our)\s+(?:(?:best|little|big|older|younger|old|late)\s+)?(?:{_PEOPLE})s?
    | (?:in|at|on|from|near|last|named|called)\s+(?-i:[A-Z][a-zà-ÿ]+(?:\ [A-Z][a-zà-ÿ]+){{0,2}})
    | i(?:'m|'ve|'d|'ll)? | me | my | myself
"""
_PATTERN = re.compile(rf"(?<![\w-])(?:{_IMPERSONAL}|(?P<personal>{_PERSONAL}))\b", re.IGNORECASE | re.VERBOSE)


def find_personal_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each personal detail. The text's apostrophes must be straight ones."""
    return [match.span() for match in _PATTERN.finditer(text) if match["personal"]]
