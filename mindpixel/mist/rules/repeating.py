"""Which of a battery's items can be asked again."""

from mindpixel.core.batteries import Mindpixel, keep_whole_pairs
from mindpixel.core.errors import Conflict
from mindpixel.corpus.rules.redaction import is_redacted
from mindpixel.mist.models import Battery


def list_repeatable_items(battery: Battery) -> list[Mindpixel]:
    """Return the items that were not redacted, less those that must go to keep half of the answers yes.

    Every repeat of a battery gets the same ones. A pair battery loses the other half of a redacted item.
    A whole release has no balance to keep. A sealed retrial has no score and is not balanced again,
    because the item that it dropped would give away an answer.
    """
    items = [item for item in battery.mindpixels if not is_redacted(item.text)]
    if battery.pairs:
        items = keep_whole_pairs(items)
    elif len(items) < battery.size and not (battery.sealed or battery.whole):
        yes, no = (sorted(item for item in items if item.answer == answer) for answer in (True, False))
        items = [item for pair in zip(yes, no, strict=False) for item in pair]
    if len(set(items)) < 2:
        raise Conflict(
            "Moderators have redacted so much of this test that it cannot be repeated. Start a new one.",
            code="redacted",
        )
    return items
