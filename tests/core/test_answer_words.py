import unicodedata

import pytest

from mindpixel.core.answer_words import ANSWER_WORDS
from mindpixel.core.answers import read_answer
from mindpixel.files.questions import read_questions
from mindpixel.files.values import is_yes_or_no, read_answer_word
from mindpixel.files.votes import read_votes


@pytest.mark.parametrize(("word", "meaning"), ANSWER_WORDS.items())
def test_files_and_replies_read_every_word_alike(word, meaning):
    for spelling in (word, word.upper(), unicodedata.normalize("NFD", word), f"{word}.", f"{word}。"):
        assert read_answer(spelling) is meaning
        assert read_answer_word(spelling) == ("yes" if meaning else "no")
    assert read_answer(f"Answer: **{word}**") is meaning


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("对，冰是冷的。", "不對，冰不熱。"),
        ("ใช่ น้ำแข็งเย็น", "ไม่ใช่ น้ำแข็งไม่ร้อน"),
        ("Có, băng lạnh.", "Không, băng không nóng."),
        ("हाँ। बर्फ ठंडी है।", "नहीं, बर्फ गरम नहीं है।"),
        ("হ্যাঁ, বরফ ঠান্ডা।", "না, বরফ গরম নয়।"),
        ("نَعَم، الثلج بارد.", "لا، الثلج ليس حارا."),
        ("네, 얼음은 차갑습니다.", "아니요, 뜨겁지 않습니다."),
        ("Ya, es itu dingin.", "Tidak, es tidak panas."),
        ("Tak, lód jest zimny.", "Nie, lód nie jest gorący."),
        ("Ναι, ο πάγος είναι κρύος.", "ΟΧΙ."),
        ("Так, лід холодний.", "Ні, лід не гарячий."),
        ("Si, el hielo es frío.", "La respuesta es no."),
        ("Vrai. La glace est froide.", "Réponse : faux"),
        ("答えははいです。", "คำตอบ: ไม่"),
    ],
)
def test_a_sentence_in_another_language_is_read(yes, no):
    assert (read_answer(yes), read_answer(no)) == (True, False)


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "Si el hielo se derrite, moja.",
            "Si, par exemple, il gèle, cela dépend.",
            "Si (silicon) is a solid.",
        ),
        *(
            "Da Vinci painted it.",
            "Da, wo es kalt ist, friert es.",
            "Ne demek istiyorsun",
            "Nu, dat hangt af.",
        ),
        *(
            "Non-toxic paint exists.",
            "Non lo so.",
            "Hai, apa kabar.",
            "Ya veremos.",
            "Nie wiem.",
            "To be fair.",
        ),
        *("Tak tahu.", "Tak, batu tidak terapung.", "Nah, mari kita lihat.", "Так, давайте подумаем."),
        *(
            "No he visto eso.",
            "No, no sé.",
            "Không biết.",
            "Có thể.",
            "ไม่ทราบ",
            "不知道",
            "是不是",
            "예: 얼음",
        ),
        *("لا أعرف", "पता नहीं", "The fur is fake, faux."),
    ],
)
def test_a_word_that_only_looks_like_an_answer_is_none(reply):
    assert read_answer(reply) is None


@pytest.mark.parametrize("header", ["question,answer\n", ""])
def test_a_file_of_turkish_answers_is_read(tmp_path, header):
    path = tmp_path / "questions.csv"
    path.write_text(f"{header}Buz soğuk mu?,Evet\nBuz sıcak mı?,HAYIR\n", encoding="utf-8")
    assert [row.answer for row in read_questions(path)] == [True, False]


def test_a_language_code_does_not_mark_a_column_of_answers():
    assert [is_yes_or_no(cell) for cell in ("da", "ne", "y", "0")] == [False, False, True, True]


def test_a_flag_column_in_a_less_common_language_is_passed_over(tmp_path):
    path = tmp_path / "questions.csv"
    path.write_text("question,aktif\nBuz soğuk mu?,evet\nBuz sıcak mı?,evet\n", encoding="utf-8")
    assert [row.answer for row in read_questions(path)] == [None, None]


def test_a_language_code_among_other_categories_is_kept(tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("item,voter,answer\n1,a,da\n1,b,sv\n")
    assert [row.answer for row in read_votes(path, any_label=True)] == ["da", "sv"]
