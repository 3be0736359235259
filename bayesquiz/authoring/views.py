import secrets
from hashlib import sha256
from pathlib import PurePath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.accounts.throttling import teachers_work
from bayesquiz.authoring import library, parts_documents, varying
from bayesquiz.authoring.documents import BLANK, document_from, reshape
from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.models import OwnScenario, Sharing
from bayesquiz.authoring.parts_previews import page_of
from bayesquiz.authoring.previews import preview_of, source_of
from bayesquiz.authoring.ranges import Table
from bayesquiz.common.downloads import attachment
from bayesquiz.courses import uploads
from bayesquiz.spreadsheets import SpreadsheetError
from problems import bank
from problems.curriculum import FAMILIES
from problems.decoding import decoded
from problems.languages import ENGLISH, language, speaking
from problems.scenario.lint import lint
from problems.scenario.loading import MAX_BYTES, document_of, language_of, parse_scenario
from problems.scenario.schema import ScenarioError
from problems.scenario.spellings import with_local_figures

_LINES_SHOWN = 8


def _mine(request: UserRequest, scenario_id: int) -> OwnScenario:
    return get_object_or_404(request.user.scenarios, pk=scenario_id)


def _source(request: UserRequest, slug: str) -> str:
    """Return the file of a scenario that the user may copy."""
    library.require_author(request.user)
    if slug in bank.scenarios():
        spoken = language()
        return bank.source(slug) if spoken == ENGLISH else source_of(bank.document(slug, spoken))
    if own := library.find_usable(request.user, slug):
        return own.source
    raise Http404


@signed_in("GET", "POST")
@teachers_work
def scenarios(request: UserRequest) -> HttpResponse:
    library.require_author(request.user)
    context: dict[str, Any] = {
        "mine": request.user.scenarios.defer("source"),
        "shared": library.usable_by(request.user).exclude(author=request.user).defer("source"),
        "families": [
            (family.name, [s for s in bank.scenarios().values() if s.family == slug])
            for slug, family in FAMILIES.items()
        ],
    }
    if request.method == "POST":
        try:
            return _import(request)
        except (ScenarioError, SpreadsheetError) as error:
            context["error"] = error
    return render(request, "authoring/scenarios.html", context)


def _import(request: UserRequest) -> HttpResponse:
    """A file that is not Unicode is shown first, so that the teacher can name its encoding."""
    data, chosen = uploads.sent_file(request)[: MAX_BYTES + 1], uploads.chosen_encoding(request)
    source, assumed = decoded(data, chosen)
    upload = request.FILES.get("file")
    name = PurePath(upload.name or "").name if isinstance(upload, UploadedFile) else ""
    if assumed and request.POST.get("import") != assumed:
        context = {
            "carried": uploads.carried(data),
            "encoding": uploads.encoding_choice(data, chosen),
            "lines": [line for line in source.splitlines() if not line.isascii()][:_LINES_SHOWN],
        }
        return render(request, "authoring/import.html", context)
    scenario = parse_scenario(source, id=name)
    lint(scenario)
    own = request.user.scenarios.filter(source=source).first() or OwnScenario(author=request.user)
    library.save(own, scenario.title, source)
    return redirect("edit_scenario", own.pk)


@signed_in("GET", "POST")
def new(request: UserRequest) -> HttpResponse:
    library.require_author(request.user)
    copied = request.GET.get("copy") if request.method == "GET" else None
    blank = parts_documents.BLANK_EXERCISE if "parts" in request.GET else BLANK
    document = _opened(_source(request, copied)) if copied else blank | {"language": language()}
    return _editor(request, OwnScenario(author=request.user), document)


@signed_in("GET", "POST")
def edit(request: UserRequest, scenario_id: int) -> HttpResponse:
    own = _mine(request, scenario_id)
    return _editor(request, own, _opened(own.source))


def _opened(source: str) -> Table:
    """A form holds only text, and a German 1.275 typed as text is not TOML's 1.275."""
    document = document_of(source)
    with speaking(language_of(document)):
        return with_local_figures(document, is_plain=False)


def _editor(request: UserRequest, own: OwnScenario, document: Table) -> HttpResponse:
    is_sent, action = request.method == "POST", request.POST.get("do", "")
    if (sharing := request.POST.get("sharing")) in Sharing.values:
        own.sharing = str(sharing)
    fields = None
    if parts_documents.has_parts(request.POST if is_sent else document):
        fields = _exercise_sent(request) if is_sent else parts_documents.fields_from(document)
        document = parts_documents.document_from(fields)
    elif is_sent:
        document = document_from(request.POST)
        reshape(document, action)
    context = {"own": own, "version": request.POST.get("version", _version(own))}
    if action == "save":
        if not (refusal := _save(own, document, context["version"])):
            return redirect(reverse("edit_scenario", args=[own.pk]) + "?saved")
        context |= refusal
    if fields is not None:
        context |= page_of(fields, own.sharing, _seed(request))
        return render(request, "authoring/parts.html", context)
    form = EditorForm(document, own.sharing)
    context |= {"form": form} | preview_of(document, form, _seed(request))
    return render(request, "authoring/editor.html", context)


def _exercise_sent(request: UserRequest) -> parts_documents.Fields:
    fields, _marked = varying.with_names(request.POST)
    action, _colon, name = request.POST.get("do", "").partition(":")
    if action == "stop-varying":
        varying.stop_varying(fields, name)
    parts_documents.reshape(fields, request.POST.get("do", ""))
    return fields


def _version(own: OwnScenario) -> str:
    return sha256(own.source.encode()).hexdigest()[:16]


def _save(own: OwnScenario, document: Table, version: object) -> dict[str, Any]:
    """Return nothing, or what the page needs in order to say why it was not saved."""
    if version != _version(own) and own.source != source_of(document):
        reason = _(
            "It has been saved from another page since. Save again to replace that with this."
        )
        return {"unsaved": reason, "version": _version(own)}
    try:
        library.save(own, document.get("title", ""), source_of(document))
    except ScenarioError as error:
        return {"unsaved": error.message}
    return {}


def _seed(request: UserRequest) -> int:
    return secrets.randbits(32) if request.POST.get("do") == "redraw" else 0


@signed_in("POST")
@teachers_work
def preview(request: UserRequest) -> HttpResponse:
    """Also adds the rows that new names need, and takes away the blank ones of names now gone."""
    library.require_author(request.user)
    if parts_documents.has_parts(request.POST):
        page = page_of(request.POST, Sharing.PRIVATE, _seed(request))
        return render(request, "authoring/parts_live.html", page)
    document = document_from(request.POST)
    form = EditorForm(document)
    on_page = [n.partition(".")[2] for n in request.POST if n.startswith("parameters.")]
    context = {
        "new_numbers": [number for number in form.numbers if number["name"] not in on_page],
        "gone": [name for name in on_page if name not in document.get("parameters", {})],
    }
    return render(
        request, "authoring/live.html", context | preview_of(document, form, _seed(request))
    )


@signed_in("GET")
def download(request: UserRequest, scenario: str) -> HttpResponse:
    source = _source(request, scenario)
    name = scenario if scenario in bank.scenarios() else slugify(document_of(source)["title"])
    return attachment(source, f"{name or scenario}.toml", "application/toml; charset=utf-8")


@signed_in("POST")
def delete(request: UserRequest, scenario_id: int) -> HttpResponse:
    _mine(request, scenario_id).delete()
    return redirect("scenarios")
