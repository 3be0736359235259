"""The docs page, written from the OpenAPI description. It needs no script and no inline style."""

import json
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from bayesquiz.accounts import limits
from bayesquiz.accounts.signed_in import public_url
from bayesquiz.api import public
from problems.records.json_lines import MAX_TEXT

Described = dict[str, Any]
Words = list[tuple[str, bool]]
"""A type in words. True marks the name of a shape, which is a link."""

_PLAIN = {"string": "text", "integer": "whole number", "boolean": "true or false"}


class Entry(NamedTuple):
    name: str
    type: Words
    required: bool
    description: str


def _in_words(schema: Described) -> Words:
    if "$ref" in schema:
        return [(schema["$ref"].rpartition("/")[2], True)]
    if "anyOf" in schema:
        return [part for option in schema["anyOf"] for part in [("or", False), *_in_words(option)]][
            1:
        ]
    if schema["type"] == "array":
        return [("list of", False), *_in_words(schema["items"])]
    if schema["type"] == "object":
        return [("{ name:", False), *_in_words(schema["additionalProperties"]), ("}", False)]
    bounds = f" from {schema['minimum']:,} to {schema['maximum']:,}" if "maximum" in schema else ""
    return [(f"{_PLAIN.get(schema['type'], schema['type'])}{bounds}", False)]


def _operation(path: str, method: str, described: Described) -> Described:
    body = described.get("requestBody", {}).get("content", {}).get("application/json")
    replies = described["responses"]
    return described | {
        "method": method.upper(),
        "path": path,
        "sample": path.format(scenario="screening", course_id=1),
        "parameters": [
            Entry(p["name"], _in_words(p["schema"]), p["required"], p.get("description", ""))
            for p in described["parameters"]
        ],
        "body": body and _in_words(body["schema"]),
        "example": body and json.dumps(body["example"]),
        "reply": _in_words(replies[200]["content"]["application/json"]["schema"]),
        "failures": [f"{code} {HTTPStatus(code).phrase}" for code in replies if code != 200],
    }


def _shape(name: str, schema: Described) -> Described:
    required = schema.get("required", ())
    return {
        "name": name,
        "values": schema.get("enum", ()),
        "fields": [
            Entry(field, _in_words(about), field in required, about.get("description", ""))
            for field, about in schema.get("properties", {}).items()
        ],
    }


@cache
def _contents(api: NinjaAPI) -> Described:
    described = api.get_openapi_schema()
    return {
        "info": described["info"],
        "operations": [
            _operation(path, method, operation)
            for path, methods in described["paths"].items()
            for method, operation in methods.items()
        ],
        "shapes": [_shape(*pair) for pair in sorted(described["components"]["schemas"].items())],
        "most": {
            "requests": limits.API.most,
            "records": public.MAX_BATCH,
            "bytes": MAX_TEXT,
        },
    }


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        context = _contents(api) | {"site": public_url(request, "/").rstrip("/")}
        return render(request, "api/reference.html", context)
