"""The root URL configuration: the API, the admin, the pages and the error handlers."""

from django.contrib import admin
from django.urls import include, path

from mindpixel.web.admin import address_page
from mindpixel.web.views.accounts import SignIn

urlpatterns = [
    path("api/v1/", include("api.urls")),
    # The admin uses the site's own sign-in view, so that the same rate limit guards both.
    path("admin/login/", SignIn.as_view()),
    path("admin/address/", admin.site.admin_view(address_page), name="admin-address"),
    path("admin/", admin.site.urls),
    path("", include("mindpixel.web.urls")),
]

handler400 = "mindpixel.web.errors.bad_request"
handler403 = "mindpixel.web.errors.forbidden"
handler404 = "mindpixel.web.errors.not_found"
handler500 = "mindpixel.web.errors.server_error"
