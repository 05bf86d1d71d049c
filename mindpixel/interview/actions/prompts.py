"""Staff's additions to the catalogue."""

from mindpixel.interview.models import Phase, Prompt
from mindpixel.interview.rules import wording
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_moderator


def add(*, moderator: Person, phase: str, text: str) -> Prompt:
    require_moderator(moderator)
    text = wording.clean_prompt(text, framed=phase == Phase.BIAS)
    return Prompt.objects.update_or_create(phase=phase, text=text, defaults={"retired": False})[0]


def retire(*, moderator: Person, prompt_id: int) -> None:
    """Interviews keep their own wording of it."""
    require_moderator(moderator)
    Prompt.objects.filter(pk=prompt_id).update(retired=True)
