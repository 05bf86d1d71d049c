"""Take the accents out of the stored search terms, and index the terms so that a prefix finds them.

On SQLite, a later migration that remakes corpus_question drops the trigger, and must create it again.
"""

from typing import Any

from django.db import migrations

from mindpixel.core.terms import extract_search_terms

BATCH_SIZE = 5000

# Building an index once is much faster than updating it for each row.
BEFORE = {
    "postgresql": ["DROP INDEX question_terms", "DROP FUNCTION corpus_terms"],
    "sqlite": [],
}
AFTER = {
    "postgresql": [
        # Not inlined and marked as costly, so that the planner reads the index rather than split every row.
        """CREATE FUNCTION corpus_terms(text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 200
           AS $$ BEGIN RETURN array_to_tsvector(string_to_array($1, ' ')); END $$""",
        "CREATE INDEX question_terms ON corpus_question USING gin (corpus_terms(terms)) WITH (gin_pending_list_limit = 256)",
        "ANALYZE corpus_question",
    ],
    "sqlite": [
        "INSERT INTO corpus_search (corpus_search) VALUES ('rebuild')",
        """CREATE TRIGGER corpus_search_change AFTER UPDATE OF terms ON corpus_question BEGIN
           INSERT INTO corpus_search (corpus_search, rowid, terms) VALUES ('delete', old.id, old.terms);
           INSERT INTO corpus_search (rowid, terms) VALUES (new.id, new.terms); END""",
    ],
}


def run(statements: dict[str, list[str]]) -> Any:
    def operation(apps: Any, schema_editor: Any) -> None:
        for statement in statements[schema_editor.connection.vendor]:
            schema_editor.execute(statement, params=None)

    return operation


def rewrite_terms(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("corpus", "Question").objects.order_by("pk").values_list("pk", "text", "terms")
    last_id = 0
    while batch := list(rows.filter(pk__gt=last_id)[:BATCH_SIZE]):
        last_id = batch[-1][0]
        changed = [
            (terms, pk)
            for pk, text, old_terms in batch
            if not old_terms.isascii() and (terms := " ".join(extract_search_terms(text))) != old_terms
        ]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE corpus_question SET terms = %s WHERE id = %s", changed)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0007_merge_languages")]
    operations = [
        migrations.RunPython(run(BEFORE)),
        migrations.RunPython(rewrite_terms),
        migrations.RunPython(run(AFTER)),
    ]
