"""allauth's OpenID Connect client, set up from the settings and made strict about its issuer.

It is slow to import, so it is loaded only when someone uses a provider.
"""

from functools import cached_property
from typing import Any

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from arena.base.addresses import absolute, is_private_channel
from arena.people.issuers import ORCID, Issuer, VouchedIdentity

# An issuer that cannot be reached raises an OSError, and one that talks nonsense any of the rest.
FAILURES = (OAuth2Error, OSError, ValueError, KeyError, TypeError, AttributeError)


class Client(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def __init__(self, request: HttpRequest, provider: "OpenIdProvider") -> None:
        super().__init__(request, provider.issuer.name)
        self.provider = provider

    def get_provider(self) -> "OpenIdProvider":
        return self.provider

    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return absolute(request, reverse("provider_callback", args=[self.provider_id]))

    @cached_property
    def openid_config(self) -> dict[str, Any]:
        """An ID token is trusted for having come straight from its issuer, over TLS."""
        found: dict[str, Any] = super().openid_config
        if found["issuer"].rstrip("/") != self.provider.issuer.url:
            raise OAuth2Error(f"It calls itself {found['issuer']}.")
        endpoints = [found["authorization_endpoint"], found["token_endpoint"]]
        for url in filter(None, [*endpoints, found.get("userinfo_endpoint")]):
            if not is_private_channel(url):
                raise OAuth2Error(f"Its endpoint {url} is not https.")
        self.provider.app.settings["fetch_userinfo"] = bool(found.get("userinfo_endpoint"))
        return found


class OpenIdProvider(OpenIDConnectProvider):  # type: ignore[misc]
    def __init__(self, request: HttpRequest, issuer: Issuer) -> None:
        # ORCID is asked for the iD alone, by the plain code flow.
        full = issuer.name != ORCID
        app = SocialApp(
            provider=self.id,
            provider_id=issuer.url,
            name=issuer.label,
            client_id=issuer.client_id,
            secret=issuer.secret,
            settings={
                "server_url": issuer.url,
                "scope": ["openid", "profile", "email"] if full else ["openid"],
                "oauth_pkce_enabled": full,
            },
        )
        super().__init__(request, app)
        self.issuer = issuer

    def get_oauth2_adapter(self, request: HttpRequest) -> Client:
        return Client(request, self)

    def callback(self, request: HttpRequest) -> HttpResponse:
        response: HttpResponse = OAuth2CallbackView.adapter_view(Client(request, self))(request)
        return response

    def sociallogin_from_response(self, request: HttpRequest, response: dict[str, Any]) -> Any:
        if "id_token" not in response:
            raise OAuth2Error("It sent no ID token.")
        claims = response["id_token"] | response.get("userinfo", {})
        subject = response["id_token"]["sub"]
        if claims["sub"] != subject or not 0 < len(str(subject)) <= 191:
            raise OAuth2Error("Its subject is unusable, or differs from its ID token's.")
        parts = filter(None, [claims.get("given_name"), claims.get("family_name")])
        name, email = claims.get("name") or " ".join(parts), claims.get("email") or ""
        # allauth is told the subject only, so it has no address to match an account by.
        login = super().sociallogin_from_response(request, {"sub": subject})
        login.identity = VouchedIdentity(self.issuer.url, str(subject), str(name), str(email))
        return login
