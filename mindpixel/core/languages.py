"""Which language codes are real, according to the Unicode CLDR data in Babel."""

from babel.core import Locale, get_global, parse_locale


def is_known_language(tag: str) -> bool:
    """Whether the tag's language exists, and also its script, region and variant if it has them."""
    try:
        language, region, script, variant, *_ = parse_locale(tag, sep="-")
    except ValueError:
        return False
    names = Locale("en")
    parts = ((region, names.territories), (script, names.scripts), (variant, names.variants))
    known = language in names.languages or language in get_global("language_aliases")
    return known and all(part in real for part, real in parts if part)
