"""What students are asked in a test or a study, and how a test is scored."""

from typing import NamedTuple

from mindpixel.mist.rules.scores import PartialScore
from mindpixel.rooms.models import Room, Seat

MAX_COMMENT_LENGTH = 500
RATINGS = {1: "Strongly agree", 2: "Agree", 3: "Neither", 4: "Disagree", 5: "Strongly disagree"}
AGREEING_RATINGS = (1, 2)
NEUTRAL_RATING = 3


class BackgroundQuestion(NamedTuple):
    label: str
    options: tuple[str, ...]


# These optional questions can end a study. `Seat.survey` stores the answers under these keys.
BACKGROUND_QUESTIONS = {
    "age": BackgroundQuestion(
        "Your age", ("Under 18", "18 to 24", "25 to 34", "35 to 49", "50 to 64", "65 or over")
    ),
    "gender": BackgroundQuestion("Your gender", ("Woman", "Man", "Another")),
    "education": BackgroundQuestion("Your education", ("Primary", "Secondary", "Still studying", "Higher")),
    "computers": BackgroundQuestion(
        "When your browser misbehaves, you usually", ("Mend it yourself", "Ask someone")
    ),
}


def score_seat(room: Room, seat: Seat) -> PartialScore:
    """Return a student's correct answers out of all the questions, including any that they left."""
    items = room.mindpixels
    correct = sum(response.answer is items[response.item].answer for response in seat.responses)
    return PartialScore(str(seat), correct, len(items))
