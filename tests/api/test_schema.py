import pytest


def nodes(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from nodes(child)


def test_every_nullable_enum_lists_null_once(api):
    enums = [node["enum"] for node in nodes(api("schema")) if "enum" in node and node.get("nullable")]
    assert enums
    assert {enum.count(None) for enum in enums} == {1}


@pytest.mark.parametrize("name", ["version", "lang", "format"])
@pytest.mark.parametrize("value", ["%0A", "%00", "%22", "%E6%B0%B4"])
def test_no_parameter_changes_the_document_or_its_headers(api, name, value):
    document, headers = api("schema"), api.last.headers
    assert api(f"schema?{name}={value}") == document
    assert api.last.headers == headers
