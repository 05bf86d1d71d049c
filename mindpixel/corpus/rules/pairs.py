"""Which two questions may be the halves of a pair."""

from mindpixel.corpus.models import Moderation, Question


def why_cannot_pair(first: Question, second: Question) -> str:
    """Return why these two saved questions cannot be a pair, or an empty string if they can."""
    if first.pk == second.pk:
        return "The two halves are the same question."
    if Moderation.REMOVED in (first.moderation, second.moderation):
        return "One half has been taken down."
    if first.pair_id not in (None, second.pk) or second.pair_id not in (None, first.pk):
        return "One half is already in another pair."
    if first.pool != second.pool:
        return "One half is sealed and the other is not."
    if first.language != second.language:
        return "The halves are in different languages."
    answers = {expected_answer(first), expected_answer(second)}
    if None in answers:
        return "One half has no answer."
    return "The halves have the same answer." if len(answers) == 1 else ""


def expected_answer(question: Question) -> bool | None:
    """Return the question's key, or else the answer that it came with.

    A sealed question's key is never used, because a refusal would then tell its author how others voted.
    """
    key = None if question.sealed else question.answer
    answers = (key, question.author_answer, question.imported_answer)
    return next((answer for answer in answers if answer is not None), None)
