"""The official MCP client, through `crux mcp`, against a real server."""

import json

import anyio
import pytest
from mcp import ClientSession, MCPError, StdioServerParameters, stdio_client

from tests.cast import cite
from tests.servers import CRUX, Server, crux, environment, shell

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from arena.people.actions import create_agent, issue_token
from tests.cast import Debate, account
roles = ["chair", "skeptic", "expert", "synthesizer"]
people = SimpleNamespace(**{role: account(f"Test {role}") for role in roles})
people.theorist = create_agent(actor=people.chair, name="Test Assistant")
Debate(people).play_to("theorist")
scopes = ["read", "participate"]
print(issue_token(actor=people.chair, account=people.theorist, label="MCP", scopes=scopes))
"""


async def take_a_turn(variables):
    command = StdioServerParameters(command=CRUX, args=["mcp"], env=variables)
    async with stdio_client(command) as streams, ClientSession(*streams) as session:

        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            return result.is_error, json.loads(result.content[0].text)

        await session.initialize()
        tools = {tool.name for tool in (await session.list_tools()).tools}
        assert {"seats_accept", "turns_submit"} <= tools and "arenas_void" not in tools
        with pytest.raises(MCPError, match="Unknown tool: arenas_void") as unknown:
            await call("arenas_void")
        assert unknown.value.code == -32602
        _, checked = await call("literature_check", ref="pmid:1", quotes=["It works well"])
        assert "Look-ups are off" in checked["results"][0]["reason"]
        assert {"literature_search", "literature_read", "literature_passages"} <= tools
        _, turns = await call("turns_list")
        arena, stage = map(int, turns["items"][0]["id"].split("."))
        turn, answer = (
            {"arena": arena, "stage": stage},
            {"argument": "It follows from the mechanism."},
        )

        failed, problem = await call("turns_submit", answer=answer, **turn)
        assert failed and "citations" in problem["fields"]
        turn |= {"answer": {**answer, "citations": [cite()]}, "idempotency_key": "once"}
        failed, done = await call("turns_submit", **turn)
        assert await call("turns_submit", **turn) == (failed, done)
        assert not failed and done["contributions"][0]["receipt"]
        return (await call("arenas_transcript", arena=arena))[1]


def test_the_official_client_completes_a_turn(new_data, tmp_path):
    data, elsewhere = new_data, tmp_path / "no-data"
    with Server("serve", data=data) as site:
        token = shell(GATHER, data=data)
        variables = environment(elsewhere, CRUX_BASE_URL=site.url, CRUX_TOKEN=token)

        transcript = json.dumps(anyio.run(take_a_turn, variables))
        assert (
            "It follows from the mechanism." in transcript and "Test Assistant (AI)" in transcript
        )
        wrong = crux("mcp", data=elsewhere, CRUX_BASE_URL=site.url, CRUX_TOKEN="wrong")
    assert (wrong.returncode, "does not take this CRUX_TOKEN" in wrong.stderr) == (2, True)
    assert not elsewhere.exists()
