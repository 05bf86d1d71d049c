"""Reading how people score, as a baseline for machines."""

from mindpixel.corpus.queries.voters import knows_any_answer
from mindpixel.mist.models import Battery, Result
from mindpixel.mist.queries.batteries import list_question_ids
from mindpixel.mist.rules.people_baseline import PeopleScores, summarize_scores
from mindpixel.people.models import Person

# More results than this would hardly move the mean.
MAX_PEOPLE = 2000


def get_people_scores() -> PeopleScores:
    """Return a summary of the latest results in the people's baseline."""
    rows = Result.objects.filter(in_baseline=True).order_by("-created_at").values_list("correct", "size")
    return summarize_scores([correct / size for correct, size in rows[:MAX_PEOPLE]])


def is_first_closed_book_test(person: Person, battery: Battery) -> bool:
    """Return whether the person has finished no test by hand, and has met none of this battery's answers."""
    if Result.objects.filter(battery__person=person, battery__by_hand=True).exists():
        return False
    return not knows_any_answer(person, list_question_ids(battery))
