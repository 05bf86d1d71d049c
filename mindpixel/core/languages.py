"""Check language codes against the Unicode CLDR data in Babel."""

from babel.core import Locale, get_global, parse_locale


def is_known_language(tag: str) -> bool:
    """Return whether the tag's language exists, and also its script, region and variant if it has them."""
    try:
        language, region, script, variant, *_ = parse_locale(tag, sep="-")
    except ValueError:
        return False
    names = Locale("en")
    parts = ((region, names.territories), (script, names.scripts), (variant, names.variants))
    language_exists = language in names.languages or language in get_global("language_aliases")
    return language_exists and all(part in known_codes for part, known_codes in parts if part)
