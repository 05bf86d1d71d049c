import json

import pytest

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import moderating
from mindpixel.corpus.actions.import_questions import import_questions
from mindpixel.corpus.actions.importing import build_source
from mindpixel.corpus.actions.pairing import link_questions
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries import exports
from mindpixel.files.questions import read_questions
from mindpixel.files.writing import FORMATS, write_table
from tests.support import make

pytestmark = pytest.mark.django_db

COLD, HOT, WET, DRY = "Is ice cold?", "Is ice hot?", "Is rain wet?", "Is rain dry?"
ICE = f"{COLD},yes,1", f"{HOT},no,1"


@pytest.fixture
def load(tmp_path):
    def load(*lines, header="question,answer,pair,language", **options):
        (path := tmp_path / "questions").write_text("\n".join([header, *lines]))
        return import_questions(read_questions(path), source=build_source("a-set"), **options)

    return load


def stored_pairs():
    links = set(Question.objects.exclude(pair=None).values_list("text", "pair__text"))
    assert links == {link[::-1] for link in links}
    return {link for link in links if link[0] < link[1]}


def test_names_are_local_to_their_file_and_importing_again_changes_nothing(load):
    assert load(*ICE, dry_run=True).notes == ["1 pair is linked."]
    assert not Question.objects.exists()
    load(*ICE)
    load(f"{WET},yes,\N{FULLWIDTH DIGIT ONE}", "Is it single?,yes,NA", "Is it alone?,no,NA", f"{DRY},no, 1.0")
    assert load(*ICE).notes == []
    assert stored_pairs() == {(COLD, HOT), (DRY, WET)}


@pytest.mark.parametrize(
    ("lines", "added", "note"),
    [
        ([ICE[0]], 1, "Only one question has that name"),
        ([ICE[0], ICE[0].upper()], 1, "Only one question has that name"),
        ([ICE[0], f"{HOT},perhaps,1"], 1, "If the other half was rejected"),
        ([*ICE, f"{WET},yes,1"], 3, "More than two questions"),
        ([ICE[0], f"{HOT},yes,1"], 2, "the same answer"),
        ([ICE[0], f"{HOT},,1"], 2, "no answer"),
        ([ICE[0], f"{HOT},no,1,French"], 2, "different languages"),
    ],
)
def test_a_broken_pair_gets_a_note_and_loses_no_question(load, lines, added, note):
    [given] = load(*lines).notes
    assert note in given
    assert "(line 2)" in given
    assert (Question.objects.count(), stored_pairs()) == (added, set())


def test_a_question_is_in_one_pair_only_within_a_file_and_across_files(load):
    assert "already in another pair" in load(*ICE, f"{COLD},yes,2", f"{DRY},no,2").notes[-1]
    assert "already in another pair" in load(f"{HOT},no,1", f"{WET},yes,1").notes[0]
    assert (Question.objects.count(), stored_pairs()) == (4, {(COLD, HOT)})


def test_stored_questions_are_linked_by_the_answers_that_they_have(load):
    make.imported({COLD: True, HOT: False, WET: False})
    notes = " ".join(load(*ICE, f"{WET},yes,2", f"{DRY},no,2").notes)
    assert "2 halves were on the site already" in notes
    assert "the same answer" in notes
    assert stored_pairs() == {(COLD, HOT)}


@pytest.mark.parametrize(("first", "pool"), [({"sealed": True}, "sealed"), ({}, "practice")])
def test_a_new_half_joins_the_pool_of_its_stored_half(load, first, pool):
    make.imported({COLD: True}, **first)
    report = load(*ICE, **({"public": True} if first else {"sealed": True}))
    assert any("has its other half on the site already" in note for note in report.notes)
    assert set(Question.objects.values_list("pool", "public")) == {(pool, False)}
    assert stored_pairs() == {(COLD, HOT)}
    assert len(list(exports.question_rows(public=False))) == (0 if first else 2)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("question,answer,pair", "en-fr"),
        ("question,answer,pair", "x" * 5000),
        ("question,answer,pair (from),pair (to)", "en,fr"),
        ("question,answer,Pair ID", "yes"),
    ],
    ids=["same", "long", "two columns", "yes"],
)
def test_a_column_called_pair_that_means_something_else_does_no_harm(load, header, cells):
    report = load(*(f"{text},yes,{cells}" for text in (COLD, WET, DRY)), header=header)
    assert (report.added, report.rejected, stored_pairs()) == (3, [], set())


def test_json_rows_may_number_their_pairs(load):
    rows = [(COLD, True, 0), (HOT, False, 0), (WET, True, None), (DRY, False, ["en", "fr"])]
    load(header=json.dumps([dict(zip(("question", "answer", "pair"), row, strict=True)) for row in rows]))
    assert Question.objects.count() == 4
    assert stored_pairs() == {(COLD, HOT)}


def contribute_pair(yes_text, no_text):
    yes, no = make.question(yes_text, answer=True), make.question(no_text, answer=False)
    link_questions(first_id=yes.pk, second_id=no.pk)
    return yes, no


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_back_with_its_pairs(load, tmp_path, format):
    load(*ICE)
    contribute_pair(WET, DRY)
    for half in contribute_pair("Is snow white?", "Is snow whitish?"):
        make.votes(half, [YES] * 5)
    removed = contribute_pair("Is coal black?", "Is coal pink?")[1]
    moderating.remove_question(moderator=make.account(operator=True), question_id=removed.pk)
    before, columns = stored_pairs(), list(exports.QUESTION_COLUMNS)
    assert columns[-2:] == ["public", "pair"]
    with (path := tmp_path / "export").open("wb") as stream:
        write_table(exports.question_rows(public=False), columns=columns, format=format, stream=stream)
    Question.objects.update(pair=None, fingerprint=None)
    import_questions(read_questions(path), source=build_source("other-site"))
    assert stored_pairs() == before
    assert len(before) == 4


def test_a_public_export_names_a_pair_only_where_it_has_both_answers():
    def names():
        return [row[-1] for row in exports.question_rows(public=True)]

    yes, no = contribute_pair(WET, DRY)
    make.votes(yes, [YES] * 5)
    assert names() == ["", ""]
    make.votes(no, [NO] * 5)
    assert names() == [f"pair-{yes.pk}"] * 2
