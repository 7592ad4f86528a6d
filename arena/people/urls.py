from allauth.account import views as allauth
from django.contrib.auth.decorators import login_required
from django.urls import path

from arena.people.views import (
    addresses,
    directory,
    entrance,
    groups,
    interests,
    profiles,
    providers,
    resets,
    security,
    sign_ins,
    tokens,
)
from arena.people.views.security import from_allauth

urlpatterns = [
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path("accounts/forgotten/", resets.start, name="account_reset_password"),
    path(
        "accounts/forgotten/code/", resets.ask_for_code, name="account_confirm_password_reset_code"
    ),
    path(
        "accounts/forgotten/new/",
        resets.NewPasswordView.as_view(),
        name="account_complete_password_reset",
    ),
    path("accounts/signup/", entrance.sign_up, name="account_signup"),
    path("accounts/signup/provider/", providers.sign_up, name="provider_sign_up"),
    path("accounts/login/code/", security.ask_for_code, name="mfa_authenticate"),
    path("accounts/confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path(
        "accounts/confirm/code/",
        from_allauth("base.views.reauthenticate"),
        name="mfa_reauthenticate",
    ),
    path("accounts/security/", security.page, name="mfa_index"),
    path(
        "accounts/two-factor/on/",
        security.turn_on,
        {"view": "totp.views.activate_totp"},
        name="mfa_activate_totp",
    ),
    path(
        "accounts/passkeys/add/",
        security.turn_on,
        {"view": "webauthn.views.add_webauthn"},
        name="mfa_add_webauthn",
    ),
    path("accounts/passkeys/remove/", security.remove_passkey, name="mfa_remove_webauthn"),
    path(
        "accounts/confirm/passkey/",
        from_allauth("webauthn.views.reauthenticate_webauthn"),
        name="mfa_reauthenticate_webauthn",
    ),
    path(
        "accounts/two-factor/off/",
        from_allauth("totp.views.deactivate_totp"),
        name="mfa_deactivate_totp",
    ),
    path(
        "accounts/two-factor/codes/",
        from_allauth("recovery_codes.views.view_recovery_codes"),
        name="mfa_view_recovery_codes",
    ),
    path(
        "accounts/two-factor/codes/new/",
        from_allauth("recovery_codes.views.generate_recovery_codes"),
        name="mfa_generate_recovery_codes",
    ),
    path("accounts/providers/disconnect/", providers.disconnect, name="provider_disconnect"),
    path("accounts/providers/<slug:name>/login/", providers.start, name="provider_login"),
    path("accounts/providers/<slug:name>/connect/", providers.connect, name="provider_connect"),
    path("accounts/providers/<slug:name>/callback/", providers.callback, name="provider_callback"),
    path("accounts/profile/", profiles.own_profile, name="profile"),
    path("accounts/address/", addresses.prove, name="confirm_address"),
    path("accounts/addresses/", addresses.page, name="account_email"),
    path(
        "accounts/addresses/code/",
        login_required(allauth.email_verification_sent),
        name="account_email_verification_sent",
    ),
    path("accounts/sign-ins/", sign_ins.page, name="usersessions_list"),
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
