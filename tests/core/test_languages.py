import pytest

from mindpixel.core.errors import Refusal
from mindpixel.core.languages import language_name, list_languages, parse_language, seems_mislabelled
from mindpixel.corpus.rules.starter import load_mindpixels


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", ["", " ", "English", "en-GB", "eng"]),
        ("pl", ["pl", "polski", "POLISH", " pl_PL ", "pol", "Polish (polski)"]),
        ("zh", ["zh-CN", "cn", "zh-Hans", "zh-hans-hk", "中文", "Chinese", "Simplified Chinese"]),
        ("zh-hant", ["zh-TW", "zh-HK", "zh_Hant", "繁體中文", "Traditional Chinese"]),
        ("pt", ["pt-BR", "portugues", "Brazilian Portuguese"]),
        ("sr-latn", ["sr-Latn-RS", "srpski"]),
        ("he", ["iw", "עברית"]),
        ("no", ["nb-NO", "norsk"]),
        ("ga", ["ga", "Irish"]),
        ("qaa", ["qaa"]),
    ],
)
def test_every_spelling_of_a_language_gives_one_code(code, spellings):
    assert {parse_language(spelling) for spelling in spellings} == {code}


@pytest.mark.parametrize("language", ["Elvish", "p", "pl\x00?", "<b>", "x" * 30_000], ids=range(5))
def test_what_is_neither_a_name_nor_a_code_is_refused(language):
    with pytest.raises(Refusal, match="language"):
        parse_language(language)


def test_a_language_is_shown_by_both_its_names():
    names = [language_name(code) for code in ("pl", "en", "zh-cn", "qaa")]
    assert names == ["Polish (polski)", "English", "Chinese (中文)", "qaa"]


def test_every_listed_language_is_understood_by_its_code_and_by_its_label():
    for code, name in list_languages():
        assert parse_language(code) == code
        # A name of two or three letters may be another language's code.
        assert len(name) <= 3 or parse_language(name) == code


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Czy woda jest mokra?", "pl", "en"),
        ("Isn’t water wet?", "en", "pl"),
        ("If you drop a cup, does it fall?", "en", "pl"),
        ("If you drop a", "en", "ru"),
        ("Is water nat?", "nl", "de"),
        ("水是湿的吗？", "zh-hant", "en"),
        ("みずはぬれる？", "ja", "ko"),
        ("Je li voda mokra?", "sr-latn", "sr"),
    ],
)
def test_a_question_in_another_language_is_noticed(text, right, wrong):
    assert (seems_mislabelled(text, right), seems_mislabelled(text, wrong)) == (False, True)


def test_no_starter_question_seems_foreign():
    assert not [item.text for item in load_mindpixels() if seems_mislabelled(item.text, "en")]
