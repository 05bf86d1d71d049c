"""Signing up, signing in, recovering an account, and downloading or deleting one's data."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from mindpixel.core.errors import Refusal
from mindpixel.corpus.actions.seen import copy_seen
from mindpixel.people.actions import accounts, rate_limits
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import site_url
from mindpixel.upkeep import deleting, personal_data
from mindpixel.web.downloads import file_response
from mindpixel.web.forms import Form
from mindpixel.web.metering import metered
from mindpixel.web.visitors import get_current_person, get_visit


class SignUpForm(Form):
    name = forms.CharField(widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}))
    password = forms.CharField(
        strip=False,
        max_length=200,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class RecoverForm(SignUpForm):
    code = forms.CharField(label="Recovery code", widget=forms.TextInput({"autocomplete": "off"}))
    field_order = ["name", "code", "password"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].label = "New password"


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }


class SignIn(LoginView):
    """Django's sign-in view, with a rate limit. The account inherits which questions the guest has seen."""

    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        rate_limits.count_password_attempt(request, request.POST.get("username", ""))
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        rate_limits.clear_password_attempts(self.request, form.cleaned_data["username"])
        copy_seen(guest=get_current_person(self.request), account=form.get_user())
        return super().form_valid(form)


@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    """Turn the guest into an account, and show its recovery code."""
    if request.user.is_authenticated:
        return redirect("mine")
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        rate_limits.spend(request, rate_limits.ACCOUNT_CHANGES, get_current_person(request))
        try:
            account, code = accounts.sign_up(guest=get_current_person(request), **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
        else:
            get_visit(request).start_new_guest()
            return _sign_in_and_show_code(request, account, code)
    return render(request, "accounts/sign_up.html", {"form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def recover(request: HttpRequest) -> HttpResponse:
    """Set a new password with a recovery code, and show the new code."""
    form = RecoverForm(request.POST or None)
    if form.is_valid():
        rate_limits.count_password_attempt(request, form.cleaned_data["name"])
        try:
            account, code = accounts.recover_account(**form.cleaned_data)
            return _sign_in_and_show_code(request, account, code)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    return render(request, "accounts/recover.html", {"form": form})


@require_safe
@metered
def download(request: HttpRequest) -> FileResponse:
    """Send all that the site holds about the visitor, as a JSON file."""
    write = partial(personal_data.write_json, get_current_person(request), site=site_url(request))
    return file_response(write, filename="my-mindpixel-data.json")


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest) -> HttpResponse:
    """Ask the visitor to confirm, and then delete them from the site."""
    person = get_current_person(request)
    error = ""
    if request.method == "POST":
        if person.username:
            rate_limits.count_password_attempt(request, person.username)
        try:
            deleting.delete_person(person=person, password=request.POST.get("password", ""))
        except Refusal as refusal:
            error = refusal.detail
        else:
            auth.logout(request)
            get_visit(request).start_new_guest()
            messages.success(request, "You have been deleted from this site.")
            return redirect("home")
    return render(request, "accounts/delete.html", {"error": error})


def _sign_in_and_show_code(request: HttpRequest, account: Person, code: str) -> HttpResponse:
    copy_seen(guest=get_current_person(request), account=account)
    auth.login(request, account)
    get_visit(request).cached_person = account
    return render(request, "accounts/code.html", {"code": code})
