"""The addresses of rooms."""

from django.urls import path

from mindpixel.web.views.rooms import host, lobby, seat

urlpatterns = [
    path("join/", lobby.enter_code, name="room-enter"),
    path("rooms/", lobby.index, name="rooms"),
    path("rooms/new/<str:activity>/", lobby.create_room, name="room-make"),
    path("rooms/<str:code>/", seat.room, name="room"),
    path("rooms/<str:code>/seat/<str:action>/", seat.act, name="room-act"),
    path("rooms/<str:code>/host/", host.live, name="room-host"),
    path("rooms/<str:code>/seats/", host.seats, name="room-seats"),
    path("rooms/<str:code>/report/", host.report, name="room-report"),
    path("rooms/<str:code>/report/<str:file>", host.download, name="room-download"),
    path("rooms/<str:code>/delete/", host.delete, name="room-delete"),
]
