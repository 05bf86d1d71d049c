"""A chat endpoint and a site on loopback, each doing what its test tells it to."""

import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: Any
    size: int


class Response(NamedTuple):
    status: int
    body: Any = ""
    headers: dict[str, str] = {}


HANG_UP = Response(0)


def completion(content: Any, finish: str = "stop", **fields: Any) -> Response:
    return Response(200, {"choices": [{"message": {"content": content, **fields}, "finish_reason": finish}]})


def failure(status: int, message: str, /, **fields: Any) -> Response:
    return Response(status, {"error": {"message": message, **fields}})


def token(chosen: str, top: dict[str, float] | None = None) -> dict[str, Any]:
    """One entry of `logprobs.content`. `top` has the probability of each top token."""

    def describe(text: str, probability: float) -> dict[str, Any]:
        logprob = math.log(probability) if probability else -9999.0
        return {"token": text, "logprob": logprob, "bytes": list(text.encode())}

    top = top or {chosen: 0.9}
    return describe(chosen, top.get(chosen, 0.001)) | {
        "top_logprobs": [describe(*pair) for pair in top.items()]
    }


def scored(content: str, tokens: list[dict[str, Any]], finish: str = "stop", **fields: Any) -> Response:
    response = completion(content, finish, **fields)
    response.body["choices"][0]["logprobs"] = {"content": tokens}
    return response


def gemini_failure(status: int, message: str, name: str = "INVALID_ARGUMENT") -> Response:
    return Response(status, [{"error": {"code": status, "message": message, "status": name}}])


def openrouter_failure(code: int, message: str, **metadata: Any) -> Response:
    return Response(200, {"error": {"code": code, "message": message, "metadata": metadata}})


def without_message(**choice: Any) -> Response:
    return Response(200, {"object": "chat.completion", "choices": [{"index": 0, **choice}]})


AZURE_FILTER = failure(
    400,
    "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
    type=None,
    param="prompt",
    code="content_filter",
    status=400,
    innererror={"code": "ResponsibleAIPolicyViolation"},
)
GEMINI_FILTER = without_message(finish_reason="content_filter: PROHIBITED_CONTENT")
OPENAI_TOKEN_CAP = failure(
    400,
    "Could not finish the message because max_tokens or model output limit was reached. "
    "Please try again with higher max_tokens.",
    type="invalid_request_error",
)
KIMI_TEMPERATURE = failure(
    400, "invalid temperature: only 1 is allowed for this model", type="invalid_request_error"
)


def problem(status: int, code: str, detail: str = "Refused.", **fields: Any) -> Response:
    return Response(status, {"code": code, "detail": detail, **fields})


class Handler(BaseHTTPRequestHandler):
    server: "Mock"

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, self.headers["Authorization"], json.loads(raw or "null"), len(raw))
        self.server.requests.append(request)
        response = self.server.script.pop(0) if self.server.script else self.server.respond(request)
        if response is HANG_UP:
            return
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(
            (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        )

    do_GET = do_POST

    def log_message(self, *arguments: Any) -> None:
        pass


class Mock(ThreadingHTTPServer):
    """Gives the responses in `script` first, and then those of `respond`."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.script: list[Response] = []
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *error: Any) -> None:
        self.shutdown()
        self.server_close()

    def respond(self, request: Request) -> Response:
        raise NotImplementedError


def is_even(question: str) -> bool:
    return int(question.split()[-2]) % 2 == 0


class Chat(Mock):
    """A model that knows which numbers are even."""

    def respond(self, request: Request) -> Response:
        return completion("Yes." if is_even(request.body["messages"][-1]["content"]) else "No.")

    @property
    def asked(self) -> list[int]:
        return [int(request.body["messages"][-1]["content"].split()[-2]) for request in self.requests]


class Site(Mock):
    """Item N asks whether N is even. Its result just repeats what it was sent."""

    def __init__(self) -> None:
        super().__init__()
        self.batteries: dict[str, dict[str, Any]] = {}
        self.graded: list[Request] = []

    def respond(self, request: Request) -> Response:
        match request.path.removeprefix("/api/v1/").split("/"):
            case ["batteries"]:
                return Response(201, self.draw(request.body.get("size", 6)))
            case ["batteries", name] if name in self.batteries:
                return Response(200, self.batteries[name])
            case ["batteries", name, "retrials"]:
                return Response(201, self.draw(self.batteries[name]["size"]))
            case ["batteries", name, "answers"]:
                self.graded.append(request)
                answers = {entry["id"]: entry["answer"] for entry in request.body["answers"]}
                result = {"id": name, "url": "", "size": len(answers), "score": None, "interval": None}
                self.batteries[name]["result"] = result | {"answers": answers, "run": request.body["run"]}
                return Response(200, self.batteries[name]["result"])
        return problem(404, "not_found")

    def draw(self, size: int) -> dict[str, Any]:
        name = f"b{len(self.batteries) + 1}"
        items = [{"id": n, "text": f"Is {n} even?"} for n in range(1, size + 1)]
        self.batteries[name] = {
            "id": name,
            "size": size,
            "expires_at": "2999-01-01T00:00:00Z",
            "items": items,
        }
        return self.batteries[name]
