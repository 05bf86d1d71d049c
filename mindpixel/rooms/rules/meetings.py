"""Meetings: the conversations that one judge has in one round, and whether they count."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from math import ceil
from typing import NamedTuple

from django.utils import timezone

from mindpixel.rooms.models import Conversation

# A conversation counts once the judge has written and the witness has replied.
MIN_MESSAGES = 2


class Meeting(NamedTuple):
    """What a judge gives one verdict on: a conversation, or two side by side in a three-party game."""

    conversations: list[Conversation]
    now: datetime

    @property
    def round(self) -> int:
        return self.conversations[0].round

    @property
    def judge_id(self) -> int:
        return self.conversations[0].judge_id

    @property
    def ends_at(self) -> datetime:
        return self.conversations[0].ends_at

    @property
    def is_live(self) -> bool:
        return all(conversation.is_live(self.now) for conversation in self.conversations)

    @property
    def seconds_left(self) -> int:
        return ceil((self.ends_at - self.now).total_seconds()) if self.is_live else 0

    @property
    def is_void(self) -> bool:
        """Whether it was cut off, or ended before a witness had said anything."""
        return not self.is_live and any(
            conversation.void_at or len(conversation.shown(self.now)) < MIN_MESSAGES
            for conversation in self.conversations
        )

    @property
    def needs_verdict(self) -> bool:
        return not self.is_live and not self.is_void and self.conversations[0].called_human is None


def group_into_meetings(conversations: Iterable[Conversation]) -> list[Meeting]:
    """Return the meetings that these conversations form, as they are now, in the order of their rounds."""
    by_round_and_judge: dict[tuple[int, int], list[Conversation]] = defaultdict(list)
    for conversation in sorted(conversations, key=lambda chat: (chat.round, chat.judge_id, chat.side)):
        by_round_and_judge[conversation.round, conversation.judge_id].append(conversation)
    now = timezone.now()
    return [Meeting(side_by_side, now) for side_by_side in by_round_and_judge.values()]
