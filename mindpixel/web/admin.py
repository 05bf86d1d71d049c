"""Django's admin: for looking things up, and for saying who moderates.

The corpus is read-only here, because a change must go through an action that settles it again.
"""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.core.errors import Conflict
from mindpixel.corpus.models import Flag, Question, Source, Vote
from mindpixel.corpus.rules.counting import VOTES_PER_ADDRESS
from mindpixel.mist.models import Result
from mindpixel.people.actions.operators import require_another_operator
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import client_address, forwarded_chain, proxy_advice

admin.site.site_header = admin.site.site_title = "Mindpixel"
admin.site.unregister(Group)
admin.site.disable_action("delete_selected")


@require_safe
def address_page(request: HttpRequest) -> HttpResponse:
    """Show staff which address the site sees for them, so that they can check the proxy settings."""
    context = {
        **admin.site.each_context(request),
        "votes_per_address": VOTES_PER_ADDRESS,
        "title": "Your address",
        "address": client_address(request),
        "peer": request.META.get("REMOTE_ADDR", ""),
        "chain": forwarded_chain(request),
        "proxies": settings.PROXIES,
        "advice": proxy_advice(request),
    }
    return render(request, "admin/address.html", context)


class ChangeOnlyAdmin(admin.ModelAdmin):
    """An admin whose rows can be changed, but not added or deleted."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(ChangeOnlyAdmin):
    """An admin whose rows can only be viewed."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PersonForm(forms.ModelForm):
    """Refuses a change that would leave the site without an operator."""

    def clean(self) -> None:
        super().clean()
        if not all(self.cleaned_data.get(name) for name in ("is_active", "is_staff", "is_superuser")):
            try:
                require_another_operator(self.instance)
            except Conflict as refusal:
                raise forms.ValidationError(refusal.detail) from None


@admin.register(Person)
class PersonAdmin(ChangeOnlyAdmin):
    form = PersonForm
    list_display = ("__str__", "is_staff", "banned", "created_at")
    list_filter = ("is_staff", "banned", ("username", admin.EmptyFieldListFilter))
    search_fields = ("username", "pseudonym")
    readonly_fields = ("username", "pseudonym", "banned", "created_at", "last_login")
    fields = (*readonly_fields, "is_active", "is_staff", "is_superuser")


@admin.register(Source)
class SourceAdmin(ChangeOnlyAdmin):
    list_display = ("name", "licence", "credit")
    readonly_fields = ("name", "created_at")


@admin.register(Question)
class QuestionAdmin(ReadOnlyAdmin):
    list_display = ("text", "status", "answer", "yes", "no", "unsure", "topic", "origin")
    list_filter = ("status", "pool", "source")
    search_fields = ("text",)


@admin.register(Vote)
class VoteAdmin(ReadOnlyAdmin):
    list_display = ("question", "person", "answer", "counted", "withdrawn", "created_at")


@admin.register(Flag)
class FlagAdmin(ReadOnlyAdmin):
    list_display = ("question", "reason", "person", "reviewed", "created_at")


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ("id", "correct", "size", "in_baseline", "created_at")
    ordering = ("-created_at",)
