"""Who may use the operator's chat model as a witness, and what it is called."""

from django.conf import settings

from mindpixel.people.models import Person


def may_use_chat_model(person: Person) -> bool:
    """Return whether this host may put the chat model in a game.

    The model may cost the operator money, so on a public site the operator chooses who can use it.
    """
    if not settings.WITNESS_URL:
        return False
    return not settings.SITE_URL or person.is_staff or person.username in settings.WITNESS_HOSTS


def get_chat_model_name() -> str:
    """Return the model's name without its publisher, or its folder on the operator's disk."""
    return settings.WITNESS_MODEL.rpartition("/")[2]
