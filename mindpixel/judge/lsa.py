"""The LSA judge of MacInnes et al., which assumes that a human's answer is about what was asked."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from mindpixel.judge.conversations import Conversation, clean_message
from mindpixel.lexicon.lsa import LsaSpace, load_lsa_space


@dataclass(frozen=True)
class LsaJudge:
    """Scores an answer by how close it is to its question in the lexicon's LSA space."""

    space: LsaSpace

    def cosine(self, question: str, answer: str) -> float | None:
        """Return one answer's score, from -1 to 1, or None if either text has no known word."""
        return self.space.cosine(clean_message(question), clean_message(answer))

    def cosines(self, conversation: Conversation) -> list[float]:
        """Return the scores of the conversation's answers, leaving out those that have none."""
        cosines = (self.cosine(question, answer) for question, answer in conversation.exchanges())
        return [cosine for cosine in cosines if cosine is not None]

    def humanness(self, conversation: Conversation) -> float | None:
        """Return the mean score of the conversation's answers, or None if no answer has a score."""
        cosines = self.cosines(conversation)
        return fmean(cosines) if cosines else None


def load_lsa_judge(home: Path) -> LsaJudge:
    """Return a judge that uses a data folder's lexicon, or raise a Refusal that says how to build one."""
    return LsaJudge(load_lsa_space(home))
