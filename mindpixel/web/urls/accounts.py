"""The addresses for accounts and for sharing a browser."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from mindpixel.web.views import accounts, shared_browser

urlpatterns = [
    path("vote/next-person/", shared_browser.next_person, name="next-person"),
    path("vote/first-person/", shared_browser.first_person, name="first-person"),
    path("account/earlier-people/", shared_browser.earlier_people, name="earlier-people"),
    path("account/sign-up/", accounts.sign_up, name="sign-up"),
    path("account/sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("account/sign-out/", LogoutView.as_view(next_page="home"), name="sign-out"),
    path("account/recover/", accounts.recover, name="recover"),
    path("account/password/", accounts.change_password, name="change-password"),
    path("account/recovery-code/", accounts.new_recovery_code, name="new-recovery-code"),
    path("account/data/", accounts.download, name="my-data"),
    path("account/delete/", accounts.delete, name="delete-me"),
]
