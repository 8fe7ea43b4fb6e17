"""Runs Schemathesis on one operation for each line of JSON, and answers with the statuses and the failures."""

import json
import sys
import traceback

import schemathesis
from awkward import spoiled
from grounding import Grounding
from schemathesis.engine import Status, events, from_schema
from schemathesis.errors import FailureGroup

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]

schemathesis.serializer.alias("application/gzip", "application/octet-stream")


def settings(job):
    # What it would learn from replies holds ids, which differ from run to run.
    unlearning = {"extra-data-sources": {"responses": False}, "error-feedback": {"enabled": False}}
    return schemathesis.Config.from_dict(
        {
            "seed": job["seed"],
            "base-url": job["document"]["servers"][0]["url"],
            "continue-on-failure": True,
            "request-timeout": 120,
            "max-redirects": 0,
            "cache": {"enabled": False},
            "checks": {"enabled": False, **{name: {"enabled": True} for name in CHECKS}},
            "generation": {"mode": "all", "no-shrink": True, "database": "none", "with-security-parameters": False},
            "phases": {
                "examples": {"enabled": False},
                "coverage": {"unexpected-methods": ["trace"]},
                "stateful": {"enabled": False},
                "fuzzing": {"generation": {"max-examples": job["examples"]}, **unlearning},
            },
        }
    )


def describe(failure, request, response):
    return (
        f"{failure.title}: {failure.message[:600]}\n"
        f"{request.method} {request.url[:300]} {(request.body or b'')[:600]}\n"
        f"{response.status_code} {response.content[:200]}"
    )


def made_up(schema, grounding):
    for event in from_schema(schema).execute():
        if isinstance(event, events.PhaseStarted):
            grounding.may_swap = event.phase.name.name == "FUZZING"
        elif isinstance(event, events.NonFatalError):
            yield event.info.format()
        elif isinstance(event, events.FatalError):
            raise event.exception
        elif isinstance(event, events.ScenarioFinished):
            for case, checks in event.recorder.checks.items():
                response = event.recorder.interactions[case].response
                for check in checks:
                    if check.status == Status.FAILURE:
                        yield describe(check.failure_info.failure, response.request, response)


def given(operation, grounding, requests):
    for grounding.given in requests:
        case = operation.Case(path_parameters={each.name: "x" for each in operation.path_parameters})
        response = case.call(auth=grounding)
        try:
            case.validate_response(response)
        except FailureGroup as group:
            yield from (describe(failure, response.request, response) for failure in group.exceptions)


def fuzz(job):
    schema = schemathesis.openapi.from_dict(job["document"], config=settings(job))
    grounding = Grounding(job)
    schema.auth.set_from_requests(grounding)
    operation = schema.find_operation_by_id(job["operation"])
    failures = [*made_up(schema.include(operation_id=job["operation"]), grounding)]
    failures += given(operation, grounding, [(job["admitted"][-1], each) for each in spoiled(grounding.accepted)])
    # The real request comes last, as it may use up what it names.
    failures += given(operation, grounding, [(caller, grounding.real) for caller in job["callers"]])
    return {"statuses": grounding.statuses, "failures": failures[:8]}


for line in sys.stdin:
    try:
        answer = fuzz(json.loads(line))
    except Exception:
        answer = {"statuses": {}, "failures": [traceback.format_exc()]}
    print(json.dumps(answer), flush=True)
