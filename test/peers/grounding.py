"""Mixes a real request into those that Schemathesis makes up, which alone would nearly all get 404."""

import base64
import json
import random
import re
from collections import Counter
from urllib.parse import parse_qsl, urlencode, urlsplit

from requests.auth import AuthBase
from signing import sign_message, sign_request

ID = re.compile(r"[0-9a-f-]{32,64}$")
NAMES = {"benchmark", "lab", "task"}


def with_ids(made, real):
    if not isinstance(made, dict) or not isinstance(real, dict):
        return made
    ids = {key: value for key, value in real.items() if key in NAMES or ID.match(str(value))}
    return {**{key: with_ids(value, real.get(key)) for key, value in made.items()}, **ids}


def parts_of(request):
    query = dict(parse_qsl(urlsplit(request.url).query, keep_blank_values=True))
    try:
        return {"query": query, "json": json.loads(request.body)}
    except (TypeError, ValueError):
        return {"query": query, "json": None}


def set_body(request, body, kind):
    request.body = body
    request.headers.update({"content-type": kind, "content-length": str(len(body))})


class Grounding(AuthBase):
    """It acts as `requests`' last step, so that a runner's signature covers what is really sent."""

    def __init__(self, job):
        self.job, self.random = job, random.Random(job["seed"])
        self.url = urlsplit(job["real"]["url"])
        self.real = {"query": dict(parse_qsl(self.url.query)), "json": job["real"].get("json")}
        self.accepted = [self.real]
        self.statuses = {name: Counter() for name in job["callers"]}
        self.waiting = list(job["callers"])
        # Whether real values may take the place of made-up ones that are not ids.
        self.may_swap = False
        # A caller and a request to send instead.
        self.given = None

    def some_of(self, made, real):
        if not isinstance(made, dict) or not isinstance(real, dict):
            return real
        return {**real, **{key: value for key, value in made.items() if self.random.random() < 0.5}}

    def rewrite(self, request, path, parts, with_file):
        query = urlencode(parts["query"], errors="surrogatepass")
        request.url = self.url._replace(path=path, query=query).geturl()
        if parts["json"] is not None:
            set_body(request, json.dumps(parts["json"]).encode(), "application/json")
        elif with_file and "bytes" in self.job["real"]:
            set_body(request, base64.b64decode(self.job["real"]["bytes"]), "application/octet-stream")

    def mix(self, request):
        if self.random.random() < 0.1:
            return
        swaps = self.may_swap and self.random.random() < 0.5
        join = self.some_of if swaps else with_ids
        parts = {name: join(made, self.real[name]) for name, made in parts_of(request).items()}
        segments = zip(self.url.path.split("/"), urlsplit(request.url).path.split("/"))
        path = [real if ID.match(real) or self.random.random() < 0.85 else made for real, made in segments]
        self.rewrite(request, "/".join(path), parts, with_file=self.random.random() < 0.7)

    def next_caller(self):
        """Everyone has a first turn. After that, whoever the route turns away has few."""
        if self.waiting:
            return self.waiting.pop()
        return self.random.choice(list(self.job["callers"]) if self.random.random() < 0.1 else self.job["admitted"])

    def sign(self, request):
        secret, body = self.job["secret"], request.body or b""
        request.headers.pop("assay-attempt", None)
        if request.path_url.endswith("/runner/events"):
            request.headers.update(sign_message(secret, body))
        else:
            request.headers.update(sign_request(secret, request.method, request.path_url, body))

    def __call__(self, request):
        if request.method != self.job["method"]:
            return request
        if self.given:
            caller, parts = self.given
            self.rewrite(request, self.url.path, parts, with_file=True)
        else:
            caller = self.next_caller()
            self.mix(request)
        parts = parts_of(request)
        if self.job["pinned"] and isinstance(parts["json"], dict):
            set_body(request, json.dumps({**parts["json"], **self.job["pinned"]}).encode(), "application/json")
        request.headers.update(self.job["callers"][caller])
        if caller == "runner":
            self.sign(request)

        def note(response, **_):
            self.statuses[caller][response.status_code] += 1
            if response.ok:
                self.accepted.append(parts)

        request.register_hook("response", note)
        return request
