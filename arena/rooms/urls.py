from django.urls import path

from arena.rooms.views import afterwards, front, joining, phones

urlpatterns = [
    path("r/", joining.enter_code, name="enter_code"),
    path("r/seat/<str:secret>/", joining.take_seat, name="take_room_seat"),
    path("r/remote/<str:secret>/", joining.pair_remote, name="pair_remote"),
    path("r/keep/<str:secret>/", joining.keep, name="keep_part"),
    path("r/<str:secret>/", joining.join, name="join_room"),
    path("rooms/", afterwards.series, name="rooms"),
    path("rooms/new/", front.start, name="start_room"),
    path("rooms/<int:arena>/", front.prepare, name="room"),
    path("rooms/<int:arena>/hand-over/", front.hand_over, name="room_hand_over"),
    path("rooms/<int:arena>/screen/", front.screen, name="room_screen"),
    path("rooms/<int:arena>/remote/", front.remote, name="room_remote"),
    path("rooms/<int:arena>/phone/", phones.page, name="room_phone"),
    path("rooms/<int:arena>/summary/", afterwards.summary, name="room_summary"),
    path("rooms/<int:arena>/carry-on/", afterwards.carry_on, name="room_carry_on"),
    path("labs/<int:lab>/meetings/", afterwards.series, name="lab_meetings"),
]
