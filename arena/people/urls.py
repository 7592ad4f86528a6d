from allauth.account import views as allauth
from django.urls import path

from arena.people.views import directory, entrance, groups, interests, profiles, tokens

urlpatterns = [
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path("accounts/forgotten/", profiles.forgotten_password, name="account_reset_password"),
    path("accounts/signup/", entrance.sign_up, name="account_signup"),
    path("accounts/profile/", profiles.own_profile, name="profile"),
    path("accounts/interests/", interests.page, name="interests"),
    path("accounts/tokens/", tokens.page, name="tokens"),
    path("accounts/tokens/revoke/", tokens.revoke, name="revoke_token"),
    path("people/groups/", groups.page, name="groups"),
    path("link/<slug:secret>/", entrance.follow_link, name="link"),
    path("people/", directory.directory, name="people"),
    path("people/invite/", directory.invite, name="invite_member"),
    path("people/links/<int:link>/revoke/", directory.revoke, name="revoke_link"),
    path("people/<int:person>/", profiles.person, name="person"),
    path("people/<int:person>/reset/", directory.issue_reset, name="issue_reset"),
]
