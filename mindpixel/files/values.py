"""Reading one cell: an answer, an id, a share, a count or a time."""

import re
from datetime import UTC, datetime

from mindpixel.core.caching import cache_short_texts
from mindpixel.core.errors import Refusal
from mindpixel.core.text import MAX_LENGTH, clean_line, fold_for_search
from mindpixel.files.rows import quoted

_SPELLINGS = {
    "yes": "yes,y,true,t,1,ja,oui,sí,si,sì,sim,tak,да,是,はい,"
    "wahr,vrai,verdadero,vero,verdadeiro,waar,prawda,истина",
    "no": "no,n,false,f,0,nein,non,não,nee,nie,нет,否,いいえ,falsch,faux,falso,onwaar,fałsz,ложь",
    "unsure": "unsure,not sure,don't know,dont know,do not know,i don't know,unknown",
    # How R, pandas, databases and spreadsheets write an empty cell.
    "": ",na,n/a,#n/a,<na>,nan,null,\\n",
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words.split(",")}
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0{4,}|([01])[.,]0+")
_SHARE = re.compile(r"(\d++[.,]?\d*+(?:e[-+]?\d+)?|[.,]\d+) ?(%?)")
_COUNT = re.compile(r"\d{1,15}|[1-9]\d{0,2}([, '])\d{3}(\1\d{3}){0,3}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@cache_short_texts
def label(cell: str) -> str:
    """The cell without case, and without the zeros that make 1 into 1.0."""
    if len(cell := cell.strip()) > MAX_LENGTH:
        # It is no answer, count or status, so it is not worth normalising.
        return cell.casefold()
    word = fold_for_search(cell)
    whole = _WHOLE.fullmatch(word)
    return whole[whole.lastindex or 0] if whole else word


@cache_short_texts
def answer_word(cell: str) -> str | None:
    """One of yes, no and unsure; "" for an empty cell; None for anything else."""
    word = label(cell)
    return _ANSWERS.get(word.rstrip(".!") or word)


def is_yes_or_no(cell: str) -> bool:
    return answer_word(cell) in ("yes", "no")


def read_boolean(cell: str | None, name: str) -> bool | None:
    if not cell or (word := answer_word(cell)) == "":
        return None
    if word not in ("yes", "no"):
        raise Refusal(f"The {name} {quoted(cell)} is neither yes nor no.")
    return word == "yes"


def read_id(cell: str | None) -> str:
    if not cell:
        return ""
    text = cell if cell.isascii() and cell.isprintable() and " " not in cell else clean_line(cell)
    # One empty cell makes pandas write a whole column of ids as 3.0.
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def read_share(cell: str | None, *, percent: bool = False) -> float | None:
    """`percent` says that the column's name promises numbers out of 100."""
    if not cell or answer_word(cell) == "":
        return None
    if found := _SHARE.fullmatch(label(cell)):
        share = float(found[1].replace(",", "."))
        if percent and not found[2] and 0 < share <= 1:
            raise Refusal(
                f"The percentage {quoted(cell)} could be out of 1 or of 100: write it with a % sign."
            )
        share /= 100 if percent or found[2] else 1
        if share <= 1:
            return share
    raise Refusal(f"The share {quoted(cell)} is not a number from 0 to 1, or from 0% to 100%.")


def read_count(cell: str | None) -> int:
    if not cell or answer_word(cell) == "":
        return 0
    if not _COUNT.fullmatch(word := label(cell)):
        raise Refusal(f"The count of votes {quoted(cell)} is not a whole number in plain digits.")
    return int(re.sub(r"\D", "", word))


def read_time(cell: str | None) -> datetime | None:
    """Only ISO 8601, since 01/02/2024 is two different days. With no zone it is UTC."""
    if not cell or not _ISO_DATE.match(cell := cell.strip()):
        return None
    try:
        time = datetime.fromisoformat(cell.removesuffix(" UTC"))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def number_text(number: float) -> str:
    """Spreadsheets and JSON writers turn the id 3 into 3.0."""
    return str(int(number)) if number.is_integer() else repr(number)
