"""The base class and the fields that the site's forms share."""

from typing import Any

from django import forms
from django.http import QueryDict

from mindpixel.core.errors import Refusal

# This is larger than any real id, and small enough for both databases.
MAX_ID = 2**53


class Form(forms.Form):
    """A Django form that can also be validated in one call."""

    @classmethod
    def parse(cls, data: QueryDict) -> dict[str, Any]:
        """Return the cleaned data, or raise a `Refusal` that names the first error.

        Use this for forms that our own pages fill in, where the visitor could not correct an error.
        """
        form = cls(data)
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise Refusal(f"{name}: {errors[0]}")
        return form.cleaned_data


def choice_field(values_by_word: dict[str, Any], **options: Any) -> forms.TypedChoiceField:
    """Return a field that accepts one of the words, and cleans it to that word's value.

    It is required by default, so that a missing answer is never read as no, as it would be in a checkbox.
    """
    return forms.TypedChoiceField(
        choices=[(word, word.title()) for word in values_by_word], coerce=values_by_word.get, **options
    )


def id_field(**options: Any) -> forms.IntegerField:
    """Return a field for the primary key of a row."""
    return forms.IntegerField(min_value=1, max_value=MAX_ID, **options)
