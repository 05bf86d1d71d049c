"""Adding prompts to the catalogue and retiring them, which only moderators may do."""

from mindpixel.interview.models import Phase, Prompt
from mindpixel.interview.rules import wording
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_moderator


def add_prompt(*, moderator: Person, phase: str, text: str) -> Prompt:
    """Add a prompt to a phase, or bring it back if it was retired."""
    require_moderator(moderator)
    text = wording.clean_prompt(text, framed=phase == Phase.BIAS)
    prompt, _ = Prompt.objects.update_or_create(phase=phase, text=text, defaults={"retired": False})
    return prompt


def retire_prompt(*, moderator: Person, prompt_id: int) -> None:
    """Stop using a prompt in new interviews. Existing interviews keep their own copy of it."""
    require_moderator(moderator)
    Prompt.objects.filter(pk=prompt_id).update(retired=True)
