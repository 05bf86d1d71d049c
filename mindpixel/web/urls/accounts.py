"""The addresses for accounts and for sharing a browser."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from mindpixel.web.views import accounts, vote

urlpatterns = [
    path("vote/next-person/", vote.next_person, name="next-person"),
    path("vote/first-person/", vote.first_person, name="first-person"),
    path("account/sign-up/", accounts.sign_up, name="sign-up"),
    path("account/sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("account/sign-out/", LogoutView.as_view(next_page="home"), name="sign-out"),
    path("account/recover/", accounts.recover, name="recover"),
    path("account/data/", accounts.download, name="my-data"),
    path("account/delete/", accounts.delete, name="delete-me"),
]
