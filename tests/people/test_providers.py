"""Signing in with ORCID and other providers, against a stand-in."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.urls import reverse

from arena.config import sign_in
from arena.people import actions
from arena.people.issuers import Issuer, VouchedIdentity
from arena.people.models import Link, User
from tests.cast import PASSWORD, refused, words
from tests.people.issuer import CLIENT, SECRET, StandIn
from tests.people.steps import CODE, SECURITY, code_of, turn_on, who, with_password

SIGN_UP, DISCONNECT = "/accounts/signup/provider/", "/accounts/providers/disconnect/"
DETAILS = {"name": "Test Newcomer", "email": "new@example.org"}


@pytest.fixture
def member(people, campus):
    actions.connect(actor=people.chair, identity=VouchedIdentity(campus.url, "subject-1"))
    return people.chair


def way_back(client, stand_in, step="login", name="campus", **sent):
    leaving = client.post(f"/accounts/providers/{name}/{step}/", sent)
    address = leaving["Refresh"].removeprefix("0; url=")
    assert address.startswith(f"{stand_in.url}/authorization?")
    return stand_in.approve(dict(parse_qsl(urlsplit(address).query)))


def through(client, *arguments, **sent):
    return client.get(way_back(client, *arguments, **sent), follow=True)


def test_a_member_connects_a_provider_signs_in_with_it_and_disconnects_it(people, campus, client):
    own = with_password(people.chair)
    assert "You can now sign in with Campus" in words(through(own, campus, "connect"))
    assert "Sign in with Campus" in words(client.get("/accounts/login/"))
    assert through(client, campus, next="/people/").redirect_chain == [("/people/", 302)]
    assert who(client) == people.chair.pk
    assert campus.asked["code_challenge_method"] == "S256"
    kept = SocialAccount.objects.get()
    assert kept.extra_data == {"sub": "subject-1"} and not SocialToken.objects.exists()
    with_password(people.expert).post(DISCONNECT, {"connection": kept.pk})
    assert SocialAccount.objects.exists()
    own.post(DISCONNECT, {"connection": kept.pk})
    assert "No account is connected" in words(through(Client(), campus))


def test_orcid_is_asked_only_for_the_id_which_fills_the_profile(people, campus, settings):
    settings.ISSUERS = {"orcid": Issuer("orcid", "ORCID", campus.url, CLIENT, SECRET)}
    campus.person = {"sub": "0000-0000-0000-0001", "name": None, "given_name": "Test"}
    through(with_password(people.chair), campus, "connect", "orcid")
    assert campus.asked["scope"] == "openid"
    assert User.objects.get(pk=people.chair.pk).orcid == "0000-0000-0000-0001"
    User.objects.filter(pk=people.expert.pk).update(orcid="0000-0000-0000-0001")
    reader = with_password(people.skeptic)
    assert "confirmed by ORCID" in words(reader.get(people.chair.get_absolute_url()))
    assert "not confirmed" in words(reader.get(people.expert.get_absolute_url()))


@pytest.mark.parametrize("is_open", [False, True])
def test_a_matching_address_takes_over_no_account(people, campus, client, settings, is_open):
    settings.OPEN_SIGN_UP = is_open
    campus.person |= {"email": people.administrator.email, "email_verified": True}
    through(client, campus)
    page = client.post(SIGN_UP, DETAILS | {"email": people.administrator.email}, follow=True)
    assert ("already an account" if is_open else "Accounts are by invitation") in words(page)
    assert who(client) is None and not SocialAccount.objects.exists()


def test_an_invitation_lets_one_newcomer_sign_up_by_a_provider(people, campus, client):
    issued, rival = actions.invite_member(actor=people.administrator, note=""), Client()
    assert f'name="link" value="{issued.secret}"' in client.get(issued.path).text
    way = way_back(client, campus, link=issued.secret)
    assert issued.secret not in way + str(dict(client.session))
    assert 'value="new@example.org"' in client.get(way, follow=True).text
    campus.person["sub"] = "subject-2"
    through(rival, campus, link=issued.secret)
    assert client.post(SIGN_UP, DETAILS).url == "/"
    assert not User.objects.get(pk=who(client), **DETAILS).has_usable_password()
    assert "already been used" in words(rival.post(SIGN_UP, DETAILS | {"email": "b@example.org"}))
    assert who(rival) is None


def test_only_a_working_invitation_opens_sign_up(people, campus, client, clock):
    issued = actions.invite_member(actor=people.administrator, note="")
    through(client, campus, link=issued.secret)
    actions.revoke(pk=issued.link.pk)
    assert "revoked" in words(client.post(SIGN_UP, DETAILS))
    assert client.post("/accounts/providers/campus/login/", {"link": "x"}).status_code == 404
    through(client, campus, link=actions.issue_link(Link.Purpose.SEAT, by=None).secret)
    assert "nothing here" in words(client.post(SIGN_UP, DETAILS))
    through(client, campus, link=actions.invite_member(actor=people.administrator, note="").secret)
    clock.forward(minutes=16)
    assert client.post(SIGN_UP, DETAILS).url == "/accounts/login/"
    assert not User.objects.filter(**DETAILS).exists()


def test_the_last_way_in_stays_until_there_is_a_password(campus, client, settings, clock):
    settings.OPEN_SIGN_UP = True
    through(client, campus, next="/people/")
    assert client.post(SIGN_UP, DETAILS).url == "/people/"
    clock.forward(minutes=6)
    assert "sign out and in again" in words(client.get("/accounts/password/set/"))
    through(client, campus)
    chosen = {"connection": SocialAccount.objects.get().pk}
    assert "only way to sign in" in words(client.post(DISCONNECT, chosen, follow=True))
    client.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert "It is disconnected" in words(client.post(DISCONNECT, chosen, follow=True))


def test_a_provider_does_not_skip_the_second_factor(member, campus, client):
    key, _ = turn_on(with_password(member))
    assert through(client, campus).redirect_chain == [(CODE, 302)]
    assert who(client) is None
    client.post(CODE, {"code": code_of(key)})
    assert who(client) == member.pk


def test_a_provider_lifts_no_suspension_and_reopens_no_account(member, campus, client):
    User.objects.filter(pk=member.pk).update(suspended_until="2999-01-01T00:00Z")
    viewer = through(client, campus).wsgi_request.user
    assert viewer == member and viewer.is_suspended
    User.objects.filter(pk=member.pk).update(is_active=False)
    assert through(later := Client(), campus).redirect_chain == [("/accounts/inactive/", 302)]
    assert who(later) is None


def test_one_identity_belongs_to_one_account(member, people, campus):
    other = with_password(people.expert)
    assert "belongs to another account" in words(through(other, campus, "connect"))
    assert (who(other), SocialAccount.objects.get().user) == (people.expert.pk, member)


def test_an_old_session_must_confirm_its_password_to_connect(people, campus, clock):
    client, path = with_password(people.chair), "/accounts/providers/campus/connect/"
    clock.forward(minutes=6)
    asked = client.post(path).url
    assert "Incorrect password" in words(client.post(asked, {"password": "wrong"}))
    assert "Continue to Campus" in words(client.post(asked, {"password": PASSWORD}))


def test_the_same_subject_at_another_issuer_is_someone_else(member, client, settings):
    with StandIn() as other:
        settings.ISSUERS = {"campus": Issuer("campus", "Campus", other.url, CLIENT, SECRET)}
        assert "No account is connected" in words(through(client, other))
    assert "No longer offered" in words(with_password(member).get(SECURITY))


def test_a_password_reset_disconnects_providers(member, campus, client):
    client.post(actions.issue_reset_link(actor=None, account=member).path, {"password": PASSWORD})
    assert "No account is connected" in words(through(Client(), campus))


def test_a_persons_data_lists_their_providers_and_closing_forgets_them(member, campus):
    turn_on(own := with_password(member))
    listed = own.get(reverse("personal_data")).json()["providers"]
    assert listed == [{"provider": campus.url, "uid": "subject-1"}]
    own.post(reverse("close_account"), {"email": member.email})
    assert not SocialAccount.objects.exists() and not member.authenticator_set.exists()


def test_the_way_back_works_once_and_only_in_the_browser_that_left(member, campus, client):
    way, other = way_back(client, campus, next="https://elsewhere.example/"), Client()
    assert "Start again" in words(other.get(way)) and who(other) is None
    assert client.get(way).url == "/"
    assert "Start again" in words(client.get(way))


def test_declining_at_the_provider_changes_nothing(member, campus, client):
    way = way_back(client, campus).replace("?code=", "?error=access_denied&ignored=")
    assert "nothing has changed" in words(client.get(way, follow=True)) and who(client) is None


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        ("token", {"aud": "another-client"}, "Invalid id_token"),
        ("token", {"iss": "https://elsewhere.example"}, "Invalid id_token"),
        ("token", {"exp": 1}, "Invalid id_token"),
        ("token", {"sub": "subject-2"}, "differs from its ID token"),
        ("config", {"issuer": "https://elsewhere.example"}, "calls itself"),
        ("config", {"token_endpoint": "ftp://localhost/token"}, "is not https"),
    ],
)
def test_a_faulty_answer_signs_nobody_in(member, campus, client, caplog, part, answer, cause):
    way = way_back(client, campus)
    setattr(campus, part, answer)
    assert "Signing in with Campus failed" in words(client.get(way))
    assert who(client) is None and cause in caplog.text


def test_a_provider_needs_no_userinfo_endpoint(member, campus, client):
    campus.config = {"userinfo_endpoint": None}
    through(client, campus)
    assert who(client) == member.pk


def test_a_provider_that_is_down_or_unknown_is_explained(campus, client):
    campus.answer = lambda *_: (503, "Down for repairs")
    assert "could not be reached" in words(client.post("/accounts/providers/campus/login/"))
    assert client.post("/accounts/providers/absent/login/").status_code == 404


def test_someone_signed_out_cannot_connect(people, campus):
    with refused("signed-out"):
        actions.connect(actor=actions.system_account(), identity=VouchedIdentity(campus.url, "a"))


def configured(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"CRUX_OIDC_{name}", value)
    return sign_in.issuers()


UNI = {"UNI_ISSUER": "https://id.example/a", "UNI_CLIENT_ID": "c", "UNI_SECRET": "s"}


def test_providers_come_from_variables_and_orcid_knows_its_address(monkeypatch):
    pasted = {"UNI_ISSUER": "https://id.example/a/.well-known/openid-configuration"}
    assert configured(monkeypatch, **UNI | pasted, ORCID_CLIENT_ID="o", ORCID_SECRET="p") == {
        "orcid": Issuer("orcid", "ORCID", "https://orcid.org", "o", "p"),
        "uni": Issuer("uni", "Uni", "https://id.example/a", "c", "s"),
    }


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"UNI_SECRET": " "}, "CRUX_OIDC_UNI_SECRET is needed"),
        ({"UNI_ISSUER": ""}, "CRUX_OIDC_UNI_ISSUER is needed"),
        ({"UNI_ISSUER": "http://id.example"}, "CRUX_OIDC_UNI_ISSUER must be an https"),
        ({"UNI_ISSUER": "https://[id"}, "CRUX_OIDC_UNI_ISSUER must be an https"),
        ({"UNI_CLIENTID": "c"}, "CRUX_OIDC_UNI_CLIENTID must be"),
        ({f"V{name}": value for name, value in UNI.items()}, "same as CRUX_OIDC_UNI_ISSUER"),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, change, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint):
        configured(monkeypatch, **UNI | change)
