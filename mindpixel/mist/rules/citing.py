"""A result as a BibTeX entry."""

from mindpixel.mist.models import Result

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


def bibtex(result: Result, *, link: str) -> str:
    battery, (low, high) = result.battery, result.interval
    drawn = f"release {battery.release}, seed {battery.seed}" if battery.release else "no release or seed"
    facts = [
        f"{battery.pool.capitalize()} pool, {drawn}, size {result.size}",
        *([f"Topic: {battery.topic}"] if battery.topic else []),
        f"Key: {battery.key_description}",
        *(
            ["Repeats an earlier result, whose key had been shown"]
            if battery.retrial_of_id or battery.same_as_id
            else []
        ),
        f"Battery hash {battery.checksum[:16]}, answer reader {result.reader_version}",
    ]
    title = (
        f"{result.taker} on the MIST: {result.correct} of {result.size}, 95% interval {low:.1%} to {high:.1%}"
    )
    fields = {
        "author": "{Mindpixel}",
        "title": f"{{{title.translate(_ESCAPES)}}}",
        "year": result.created_at.year,
        "note": ". ".join(facts).translate(_ESCAPES),
        "url": link,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{mindpixel-{result.pk[:8]},\n{lines}}}"
