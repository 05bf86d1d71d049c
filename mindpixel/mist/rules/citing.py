"""Writing a result as a BibTeX entry."""

from mindpixel.core.languages import english_name
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.mist.models import Result

CHECKSUM_CHARACTERS = 16
CITATION_KEY_CHARACTERS = 8

# BibTeX counts even escaped braces, so they are spelled out.
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_"},
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def format_bibtex(result: Result, *, link: str) -> str:
    """Return a BibTeX entry that cites the result at this link."""
    low, high = result.interval
    title = (
        f"{result.taker} on the MIST: {result.correct} of {result.size}, 95% interval {low:.1%} to {high:.1%}"
    )
    # An extra pair of braces keeps BibTeX from changing the case of the text.
    fields = {
        "author": "{Mindpixel}",
        "title": "{" + title.translate(_ESCAPES) + "}",
        "year": result.created_at.year,
        "note": _describe_conditions(result).translate(_ESCAPES),
        "url": link,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{mindpixel-{result.pk[:CITATION_KEY_CHARACTERS]},\n{lines}}}"


def _describe_conditions(result: Result) -> str:
    """Return what a reader needs to know to judge the result, or to repeat it."""
    battery = result.battery
    origin = f"release {battery.release}, seed {battery.seed}" if battery.release else "no release or seed"
    facts = [f"{battery.pool.capitalize()} pool, {origin}, size {result.size}"]
    if battery.language != DEFAULT_LANGUAGE:
        facts.append(f"Language: {english_name(battery.language)} ({battery.language})")
    if battery.topic:
        facts.append(f"Topic: {battery.topic}")
    facts.append(f"Key: {battery.key_description}")
    if battery.departs_from_seed:
        facts.append("Redacted questions were left out, so the seed gives other items elsewhere")
    if battery.repeats_a_result:
        facts.append("Repeats an earlier result, whose key had been shown")
    short_checksum = battery.checksum[:CHECKSUM_CHARACTERS]
    facts.append(f"Battery hash {short_checksum}, answer reader {result.reader_version}")
    return ". ".join(facts)
