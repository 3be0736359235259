from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

from bayesquiz.accounts.throttling import works_figures
from bayesquiz.attempts.closing import ClosedError, closed_in_quizzes, closure_of
from bayesquiz.learn.calculator import MAX_HYPOTHESES, MAX_OBSERVATIONS, MODES, mode_of
from bayesquiz.learn.lessons import LESSONS
from bayesquiz.learn.notation_calculator import EXAMPLE, calculate
from bayesquiz.learn.view_model import ProblemView, aside_of, view_of

_TABS = {name: figures.title for name, figures in MODES.items()}


def _page_or_live_part(request: HttpRequest, template: str) -> str:
    return f"{template}#live" if request.htmx else template  # type: ignore[attr-defined]


@require_GET
def contents(request: HttpRequest) -> HttpResponse:
    return render(request, "learn/contents.html", {"lessons": LESSONS})


@require_GET
@vary_on_headers("HX-Request")
@works_figures
def lesson(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in LESSONS:
        raise Http404
    found, order = LESSONS[slug], list(LESSONS)
    closure = closure_of(request)
    if closure and request.htmx:  # type: ignore[attr-defined]
        raise ClosedError(closure)
    # With its sliders free, a lesson's example is a calculator.
    chosen = {} if closure else request.GET.dict()
    sliders = [slider.set_to(str(chosen.get(slider.parameter, ""))) for slider in found.sliders]
    number = order.index(slug) + 1
    context = {
        "lesson": found,
        "slug": slug,
        "number": number,
        "following": [(name, LESSONS[name]) for name in order[number : number + 1]],
        "sliders": sliders,
        "closure": closure,
        "view": view_of(found, sliders),
        "aside": aside_of(found),
    }
    return render(request, _page_or_live_part(request, f"learn/lessons/{slug}.html"), context)


@require_GET
@vary_on_headers("HX-Request")
@closed_in_quizzes
@works_figures
def calculator(request: HttpRequest) -> HttpResponse:
    if request.GET.get("mode") != "notation":
        return calculator_page(request)
    typed = {name: request.GET.get(name, "") for name in EXAMPLE}
    typed = typed if "given" in request.GET else {name: str(EXAMPLE[name]) for name in typed}
    context = {"mode": "notation", "modes": _TABS, "result": calculate(**typed), **typed}
    return render(request, _page_or_live_part(request, "learn/notation_calculator.html"), context)


def calculator_page(request: HttpRequest) -> HttpResponse:
    mode = mode_of(request.GET)
    form = MODES[mode](request.GET)
    question = form.question()
    context = {
        "mode": mode,
        "modes": _TABS,
        "form": form,
        "view": question and ProblemView(question, form.in_turn),
        "most": {"hypotheses": MAX_HYPOTHESES, "observations": MAX_OBSERVATIONS},
    }
    return render(request, _page_or_live_part(request, "learn/calculator.html"), context)
