"""Stands in for Anthropic, OpenAI, Google and an OpenAI-compatible server, on loopback."""

import json

from arena.base.model_providers import Provider
from tests.stand_ins import HANG, StandIn

CUT, BROKEN, DECLINED = "cut", "broken", "declined to answer"
REPORTED = "model-2031-01-01"
PATHS = {"anthropic": "", "openai": "/v1", "google": "", "local": "/v1"}


def reply_of(provider, text, cut):
    """Every reply counts 1,000 tokens in and 100 out."""
    if provider == "anthropic":
        return {
            **{"id": "msg_1", "type": "message", "role": "assistant", "model": REPORTED},
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if cut else "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 100},
        }
    if provider == "google":
        said = {"role": "model", "parts": [{"text": text}]}
        return {
            "modelVersion": REPORTED,
            "candidates": [{"content": said, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
            "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 100},
        }
    said = {"role": "assistant", "content": text}
    return {
        **{"id": "chat_1", "object": "chat.completion", "created": 1, "model": REPORTED},
        "choices": [{"index": 0, "message": said, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }


def refusal_of(provider):
    reply = reply_of(provider, "I cannot", cut=False)
    if provider == "anthropic":
        reply["stop_reason"] = "refusal"
    elif provider == "google":
        reply["candidates"] = [{"finishReason": "SAFETY"}]
    else:
        reply["choices"][0]["message"] |= {"content": None, "refusal": "I cannot help."}
    return reply


class Providers(StandIn):
    """`replies` is a queue: each an object, some text, a status, HANG, CUT, BROKEN, DECLINED, or
    a tuple of a status, a whole body and any headers. `models` is what each lists, or a status.

    Once it is empty, `otherwise` is given the path and body of each request.
    """

    def __init__(self):
        super().__init__()
        self.replies, self.otherwise = [], lambda path, body: 400
        self.models, self.listed = ["model-2031"], []
        self.urls = {name: f"{self.address}/{name}{path}" for name, path in PATHS.items()}
        self.configured = {
            name: Provider("compatible" if name == "local" else name, url, f"key-of-{name}")
            for name, url in self.urls.items()
        }

    def respond(self, request):
        if request.command == "GET":
            return self.listing(request)
        body = request.rfile.read(int(request.headers["Content-Length"])).decode()
        self.asked.append((request.path, str(request.headers), body))
        reply = self.replies.pop(0) if self.replies else self.otherwise(request.path, body)
        if reply == HANG:
            return HANG
        if isinstance(reply, tuple):
            status, whole, *headers = reply
            return status, json.dumps(whole), {"Content-Type": "application/json"} | dict(*headers)
        status, text = self.answer(request.path.split("/")[1], reply)
        return status, text, {"Content-Type": "application/json"}

    def listing(self, request):
        self.listed.append((request.path, str(request.headers)))
        provider, headers = request.path.split("/")[1], {"Content-Type": "application/json"}
        if isinstance(self.models, int):
            return *self.answer(provider, self.models), headers
        if provider == "google":
            chats = {"supportedGenerationMethods": ["generateContent"]}
            rows = [{"name": f"models/{name}", **chats} for name in self.models]
            return 200, json.dumps({"models": rows}), headers
        rows = [one if isinstance(one, dict) else {"id": one} for one in self.models]
        return 200, json.dumps({"data": rows}), headers

    def answer(self, provider, reply):
        if isinstance(reply, int):
            error = {"code": reply, "type": "error", "message": f"No, key-of-{provider}."}
            return reply, json.dumps({"error": error})
        if reply == DECLINED:
            return 200, json.dumps(refusal_of(provider))
        text = reply if isinstance(reply, str) else json.dumps(reply)
        whole = json.dumps(reply_of(provider, text, cut=reply == CUT))
        return 200, whole[:40] if reply == BROKEN else whole
