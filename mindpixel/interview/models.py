"""Interviews with their steps, their judgments and reviews, and the prompts that staff have added."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from mindpixel.mist.models import Machine, new_id
from mindpixel.people.models import Person

MAX_MODEL_NAME_LENGTH = 100
UNNAMED = "An unnamed machine"
# This ends every framed prompt, so that the answer's first word can be counted.
ASK_YES_OR_NO = "Begin with yes or no, then say why."
# A judge gives one of these scores on each of the scales.
SCORES = range(1, 6)
SCALES = {
    "emotion": "Emotional authenticity",
    "continuity": "Personal continuity",
    "senses": "Sensory detail",
    "creativity": "Creative divergence",
    "reflection": "Reflective depth",
}
SCALE_HINTS = {
    "emotion": "Do the feelings seem felt?",
    "continuity": "Is it one life throughout?",
    "senses": "Could you see, hear or feel it?",
    "creativity": "Does it go somewhere unexpected?",
    "reflection": "Does it doubt and examine itself?",
}


class Phase(models.TextChoices):
    MEMORY = "memory"
    BIAS = "bias", "Cognitive bias"
    EMBODIMENT = "embodiment"
    CREATIVITY = "creativity"
    METACOGNITION = "metacognition"


class Form(models.TextChoices):
    """The length of an interview."""

    SHORT = "short"
    FULL = "full"


class Return(models.TextChoices):
    """How a late prompt goes back to an earlier answer: it asks for it again, or misquotes it on purpose."""

    RECALL = "recall"
    CONTRADICTION = "contradiction"


class Prompt(models.Model):
    """A prompt that staff have added to the built-in catalogue."""

    phase = models.CharField(max_length=20, choices=Phase)
    text = models.TextField()
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Interview(models.Model):
    """One interview, which a person takes on the site (`by_hand`) or a machine takes through the API."""

    key = models.CharField(max_length=24, unique=True, default=new_id, help_text="A machine answers with it.")
    slug = models.CharField(max_length=24, unique=True, default=new_id, help_text="Its page's address.")
    form = models.CharField(max_length=10, choices=Form)
    by_hand = models.BooleanField()
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="interviews")
    machine = models.ForeignKey(Machine, models.CASCADE, null=True, related_name="interviews")
    model = models.CharField(
        max_length=MAX_MODEL_NAME_LENGTH, blank=True, help_text="What an unregistered machine calls itself."
    )
    run = models.JSONField(null=True)
    offered = models.BooleanField(default=False, help_text="Its author lets judges read it.")
    blocked = models.BooleanField(default=False, help_text="By flags, or by a moderator.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "A person" if self.by_hand else str(self.machine or self.model or UNNAMED)

    def get_absolute_url(self) -> str:
        return f"/interview/{self.slug}/"


class Step(models.Model):
    """One prompt of an interview, as it was worded there, with its answer."""

    interview = models.ForeignKey(Interview, models.CASCADE, related_name="steps", db_index=False)
    position = models.IntegerField()
    phase = models.CharField(max_length=20, choices=Phase)
    name = models.CharField(max_length=40, help_text="The prompt's, in the catalogue.")
    text = models.TextField()
    framing = models.IntegerField(null=True, help_text="0 is the one that tends to draw a yes.")
    returns = models.CharField(max_length=20, choices=Return, blank=True)
    returns_to = models.IntegerField(null=True, help_text="The earlier position.")
    asked_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True, help_text="Empty if it was skipped.")
    said_yes = models.BooleanField(null=True, help_text="To a framed prompt.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(name="step_once", fields=["interview", "position"])]
        indexes = [
            models.Index(name="framed_answers", fields=["interview"], condition=Q(said_yes__isnull=False))
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def question(self) -> str:
        """The text without the instruction to begin with yes or no."""
        return self.text.removesuffix(ASK_YES_OR_NO).strip()

    @property
    def seconds(self) -> float | None:
        """How long the answer took, or None if there is no answer yet."""
        if self.asked_at is None or self.answered_at is None:
            return None
        return round((self.answered_at - self.asked_at).total_seconds(), 1)


class Judgment(models.Model):
    """One judge's scores and guess for one interview. It has neither if the judge skipped or flagged it."""

    interview = models.ForeignKey(Interview, models.CASCADE, related_name="judgments", db_index=False)
    judge = models.ForeignKey(Person, models.PROTECT, related_name="judgments")
    scores = models.JSONField(null=True, help_text="From 1 to 5 on each scale.")
    guessed_human = models.BooleanField(null=True)
    flagged = models.BooleanField(default=False)
    flag_reviewed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="judged_once", fields=["interview", "judge"])]
        indexes = [models.Index(name="interview_flags", fields=["interview"], condition=Q(flagged=True))]

    def __str__(self) -> str:
        return f"Judgment {self.pk}"


class Review(models.Model):
    """A moderator's decision on a flagged interview: to block it for good, or to allow it."""

    interview = models.ForeignKey(Interview, models.CASCADE, related_name="reviews")
    moderator = models.ForeignKey(Person, models.PROTECT, related_name="+")
    blocked = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Review {self.pk}"
