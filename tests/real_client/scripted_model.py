"""A scripted stand-in for the Messages API and the Responses API, on loopback."""

import contextlib
import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

IDS = itertools.count(1)


def text(words):
    return {"type": "text", "text": words}


def tool(name, /, **arguments):
    return {"type": "tool_use", "id": f"toolu_{next(IDS):06d}", "name": name, "input": arguments}


def http_error(status, kind, message):
    return {
        "status": status,
        "body": {"type": "error", "error": {"type": kind, "message": message}},
    }


class ScriptedModel:
    """Answers each request with the next reply of `script`, then with `default`.

    A reply is a list of blocks, an `http_error`, or a function from the request to either.
    """

    def __init__(self):
        self.script, self.requests = [], []
        self.default = [text("done")]
        self.is_side_request = lambda request: False
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def reply_to(self, request):
        if self.is_side_request(request):
            return [text("aside")]
        self.requests.append(request)
        reply = self.script.pop(0) if self.script else self.default
        return reply(request) if callable(reply) else reply

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(ConnectionError):  # The client may hang up early.
            super().handle()

    def log_message(self, *arguments):
        pass

    def send(self, status, body, kind="application/json"):
        data = body.encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.send(404, "")

    do_HEAD = do_GET

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        if path == "/v1/messages":
            self.answer(json.loads(body))
        elif path == "/v1/responses":
            items = self.server.model.reply_to(json.loads(body))
            self.send(200, "".join(response_events(items)), "text/event-stream")
        elif path.endswith("/count_tokens"):
            self.send(200, json.dumps({"input_tokens": len(body) // 4}))
        else:
            self.send(404, "")

    def answer(self, request):
        reply = self.server.model.reply_to(request)
        if isinstance(reply, dict):
            self.send(reply["status"], json.dumps(reply["body"]))
        elif request.get("stream"):
            self.send(200, "".join(events(message_of(reply, request))), "text/event-stream")
        else:
            self.send(200, json.dumps(message_of(reply, request)))


def message_of(blocks, request):
    uses_tool = any(block["type"] == "tool_use" for block in blocks)
    return {
        "id": f"msg_{next(IDS):06d}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": blocks,
        "stop_reason": "tool_use" if uses_tool else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def events(message):
    yield event("message_start", message={**message, "content": [], "stop_reason": None})
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = text(""), {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield event("content_block_start", index=index, content_block=start)
        yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=stop, usage={"output_tokens": 10})
    yield event("message_stop")


def response_events(items):
    for item in items:
        yield event("response.output_item.done", item=item)
    yield event("response.completed", response={"id": f"resp_{next(IDS)}"})
