"""Compare what a release said or offered with today's. Additions are allowed; each loss is one sentence."""

import math

BOUNDS = ("maximum", "maxLength", "maxItems", "minimum", "minLength", "minItems")


def differences(released, today, *, ignore=(), path=""):
    """Yield each place where a document has lost or changed a value, apart from the ignored fields."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{path}.{key} is gone"
            elif key not in ignore:
                yield from differences(value, today[key], ignore=ignore, path=f"{path}.{key}")
    elif isinstance(released, list) and isinstance(today, list) and len(released) == len(today):
        for index, pair in enumerate(zip(released, today, strict=True)):
            yield from differences(*pair, ignore=ignore, path=f"{path}[{index}]")
    elif released != today and not _nearly_equal(released, today):
        yield f"{path} was {released!r:.200} and is {today!r:.200}"


def broken_promises(released, today):
    """Yield each way in which an interface would now fail a caller. Both map names to their properties.

    `offers` may grow, `requires` may shrink, `order` may be extended at its end, and a bound may be loosened.
    Every other property must stay the same.
    """
    for name, properties in released.items():
        if properties.get("imported"):
            continue
        if name not in today:
            yield f"{name} is gone"
            continue
        for key, old in properties.items():
            if not _is_compatible(key, old, new := today[name].get(key)):
                yield f"{name}: {key} was {old!r} and is {new!r}"


def describe_openapi(document):
    """Return an entry for `broken_promises` for each operation, status and field of an OpenAPI document."""
    entries = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name, parameters = f"{method.upper()} {path}", operation.get("parameters", [])
            body = operation.get("requestBody", {})
            required = [each["name"] for each in parameters if each.get("required")]
            entries[name] = {
                "id": operation["operationId"],
                "requires": required + (["a body"] if body.get("required") else []),
                "offers": [" ".join(scheme) or "anonymous" for scheme in operation.get("security", [])],
            }
            inputs = {f"{each['in']} {each['name']}": each for each in parameters} | body.get("content", {})
            for place, given in inputs.items():
                entries |= _describe_schema(document, given["schema"], f"{name} {place}", is_input=True)
            for status, response in operation["responses"].items():
                entries[f"{name} {status}"] = {"offers": list(response.get("headers", {}))}
                for media, given in response.get("content", {}).items():
                    entries |= _describe_schema(
                        document, given["schema"], f"{name} {status} {media}", is_input=False
                    )
    return entries


def _describe_schema(document, schema, name, *, is_input):
    """A request may take more types and require fewer fields. For a response it is the other way round."""
    variants = list(_variants(document, schema))
    types = {each["type"] for each in variants if "type" in each}
    types |= {"null" for each in variants if each.get("nullable") or None in each.get("enum", [])}
    values = [f"value {value}" for each in variants for value in each.get("enum", []) if value is not None]
    required = [f"field {field}" for each in variants for field in each.get("required", [])]
    if is_input:
        entry = {"offers": [*sorted(types), *values], "requires": required}
        entry |= {key: each[key] for each in variants for key in (*BOUNDS, "default") if key in each}
    else:
        entry = {"offers": [*required, *values], "requires": sorted(types)}
    entries = {name: entry}
    for variant in variants:
        for field, inner in (
            variant.get("properties", {}) | ({"[]": variant["items"]} if "items" in variant else {})
        ).items():
            entries |= _describe_schema(document, inner, f"{name}.{field}", is_input=is_input)
    return entries


def _variants(document, schema):
    """Yield the schema and all that it refers to or combines, so that regrouping them is no change."""
    yield schema
    if "$ref" in schema:
        yield from _variants(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    for keyword in ("allOf", "anyOf", "oneOf"):
        for inner in schema.get(keyword, []):
            yield from _variants(document, inner)


def _is_compatible(key, old, new):
    if key == "offers":
        return set(old) <= set(new or [])
    if key == "requires":
        return set(old) >= set(new or [])
    if key == "order":
        return old == (new or [])[: len(old)]
    if key in BOUNDS:
        return new is None or (new >= old if key.startswith("max") else new <= old)
    return old == new


def _nearly_equal(first, second):
    """The last digits of a computed number depend on the processor and on the version of NumPy."""
    return (
        isinstance(first, float) and isinstance(second, float) and math.isclose(first, second, abs_tol=1e-5)
    )
