"""Finding the prompts that staff have added."""

from django.db.models import QuerySet

from mindpixel.interview.models import Prompt


def list_added_prompts() -> QuerySet[Prompt]:
    """Return the added prompts that are still in use, oldest first."""
    return Prompt.objects.filter(retired=False).order_by("pk")
