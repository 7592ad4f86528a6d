"""Stands in for an OpenID Connect provider, on loopback. It checks what a real one would."""

import json
import secrets
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

from tests import stand_ins

CLIENT, SECRET = "crux-client", "the-client-secret"


class StandIn(stand_ins.StandIn):
    """`person` is who signs in. `config`, `token` and `userinfo` override what it answers."""

    def __init__(self):
        self.person = {"sub": "subject-1", "name": "Test Newcomer", "email": "new@example.org"}
        self.config, self.token, self.userinfo, self.granted = {}, {}, {}, {}
        super().__init__()
        # Under another name than the site's, so that a browser takes it for another site.
        self.url = f"http://localhost:{self.server.server_port}"

    def respond(self, request):
        address = urlsplit(request.path)
        sent = request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()
        asked = dict(parse_qsl(sent or address.query))
        status, body = self.answer(address.path, asked, request.headers)
        if isinstance(body, str):
            return status, body, {"Content-Type": "text/html"}
        return status, json.dumps(body), {"Content-Type": "application/json"}

    def variables(self, name):
        given = {"ISSUER": self.url, "CLIENT_ID": CLIENT, "SECRET": SECRET}
        return {f"CRUX_OIDC_{name}_{part}": value for part, value in given.items()}

    def approve(self, asked):
        """The address to which it sends the person back."""
        assert (asked["client_id"], asked["response_type"]) == (CLIENT, "code")
        code = secrets.token_urlsafe()
        self.granted[code] = self.asked = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def answer(self, path, asked, headers):
        if path == "/.well-known/openid-configuration":
            names = ("authorization", "token", "userinfo")
            endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in names}
            return 200, {"issuer": self.url, "jwks_uri": self.url, **endpoints, **self.config}
        if path == "/authorization":
            return 200, f'<a href="{escape(self.approve(asked))}">Allow</a>'
        if path == "/token":
            return self.exchange(asked)
        if path == "/userinfo" and headers["Authorization"] == "Bearer the-access-token":
            return 200, self.person | self.userinfo
        return 404, {}

    def exchange(self, asked):
        grant = self.granted.pop(asked["code"], None)
        if (asked["client_id"], asked["client_secret"]) != (CLIENT, SECRET):
            return 401, {"error": "invalid_client"}
        hashed = sha256(asked.get("code_verifier", "").encode()).digest()
        proof = urlsafe_b64encode(hashed).decode().rstrip("=")
        expected = grant and (grant["redirect_uri"], grant.get("code_challenge", proof))
        if expected != (asked["redirect_uri"], proof):
            return 400, {"error": "invalid_grant"}
        claims = {"iss": self.url, "aud": CLIENT, "exp": time.time() + 60, **self.person}
        signed = jwt.encode(claims | self.token, SECRET * 2)
        return 200, {"access_token": "the-access-token", "token_type": "Bearer", "id_token": signed}
