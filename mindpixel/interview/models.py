from django.db import models
from django.db.models import Q
from django.utils import timezone

from mindpixel.interview.rules.wording import ASK_YES_OR_NO
from mindpixel.mist.models import Machine, new_id
from mindpixel.people.models import Person

UNNAMED = "An unnamed machine"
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
    SHORT = "short"
    FULL = "full"


class Return(models.TextChoices):
    RECALL = "recall"
    CONTRADICTION = "contradiction"


class Prompt(models.Model):
    """One that staff added to the catalogue."""

    phase = models.CharField(max_length=20, choices=Phase)
    text = models.TextField()
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Interview(models.Model):
    key = models.CharField(max_length=24, unique=True, default=new_id, help_text="A machine answers with it.")
    slug = models.CharField(max_length=24, unique=True, default=new_id, help_text="Its page's address.")
    form = models.CharField(max_length=10, choices=Form)
    by_hand = models.BooleanField()
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="interviews")
    machine = models.ForeignKey(Machine, models.CASCADE, null=True, related_name="interviews")
    model = models.CharField(
        max_length=100, blank=True, help_text="What an unregistered machine calls itself."
    )
    run = models.JSONField(null=True)
    offered = models.BooleanField(default=False, help_text="Its author lets judges read it.")
    blocked = models.BooleanField(default=False, help_text="Judges flagged it.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "A person" if self.by_hand else str(self.machine or self.model or UNNAMED)

    def get_absolute_url(self) -> str:
        return f"/interview/{self.slug}/"


class Step(models.Model):
    """A prompt as one interview words it, and its answer."""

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
        """Its text without the instruction on how to begin."""
        return self.text.removesuffix(ASK_YES_OR_NO).strip()

    @property
    def seconds(self) -> float | None:
        if self.asked_at is None or self.answered_at is None:
            return None
        return round((self.answered_at - self.asked_at).total_seconds(), 1)


class Judgment(models.Model):
    """With no scores, the judge passed it by."""

    interview = models.ForeignKey(Interview, models.CASCADE, related_name="judgments", db_index=False)
    judge = models.ForeignKey(Person, models.PROTECT, related_name="judgments")
    scores = models.JSONField(null=True, help_text="From 1 to 5 on each scale.")
    guessed_human = models.BooleanField(null=True)
    flagged = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="judged_once", fields=["interview", "judge"])]

    def __str__(self) -> str:
        return f"Judgment {self.pk}"
