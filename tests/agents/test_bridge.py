"""The tools that `crux mcp` makes of the API, and what it does with replies."""

import httpx
import pytest

from arena.agents import bridge


@pytest.fixture
def tools(db, client):
    return bridge.operations(client.get("/api/v1/openapi.json").json(), every=True)


def site_that(answers):
    site = bridge.RemoteSite("http://127.0.0.1", "token")
    site.client = httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(answers))
    return site


def test_a_body_that_may_be_left_out_still_has_its_arguments(tools):
    for name in ("arenas_resume", "arenas_archive"):
        assert set(tools[name].schema["properties"]) == {"arena", "reason", "idempotency_key"}
    assert [name for name, tool in tools.items() if "allOf" in str(tool.schema)] == []


def test_a_file_is_passed_on_whole(tools):
    pdf = b"%PDF-1.7\n\xe2\xe3\xcf\xd3"
    headers = {"Content-Type": "application/pdf"}
    site = site_that(lambda request: httpx.Response(200, content=pdf, headers=headers))

    reply = site.perform(tools["people_me"], {})

    assert reply.file[1:] == ("application/pdf", pdf) and "13 bytes" in reply.text


def test_an_unanswered_write_gives_the_key_with_which_to_repeat_it(tools):
    sent = []

    def never(request):
        sent.append((request.headers["Idempotency-Key"], request.content))
        raise httpx.ReadTimeout("")

    site = site_that(never)
    reply = site.perform(tools["arenas_resume"], {"arena": 1})
    site.perform(tools["arenas_resume"], {"arena": 1, "idempotency_key": sent[0][0]})

    assert reply.failed and sent[0][0] in reply.text and sent == [(sent[0][0], b"{}")] * 2
