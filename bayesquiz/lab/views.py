import secrets

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from bayesquiz.accounts import limits
from bayesquiz.accounts.students import NOBODY, ensure_student, student_id
from bayesquiz.accounts.throttling import works_figures
from bayesquiz.attempts.closing import closed_in_quizzes, closure_of
from bayesquiz.lab import rounds
from bayesquiz.lab.fit import MIN_ROUNDS, fit_weights
from bayesquiz.lab.models import Round
from bayesquiz.lab.report import view_of, weight_views
from bayesquiz.lab.simulation import CASES, simulate
from bayesquiz.learn.calculator import MODES, mode_of
from bayesquiz.learn.view_model import ProblemView
from bayesquiz.learn.views import calculator_page


class BeliefForm(forms.Form):
    draws_seen = forms.IntegerField()
    percent = forms.IntegerField(min_value=1, max_value=99)


def _lab_page(request: HttpRequest, **extra: object) -> HttpResponse:
    played = rounds.rounds_of(student_id(request) or NOBODY)
    finished = [(round, beliefs) for round, beliefs in played if len(beliefs) == len(round.draws)]
    fit = fit_weights(finished)
    context = {
        "round": view_of(*played[0]) if played else None,
        "draws": rounds.DRAWS,
        "finished": len(finished),
        "rounds_needed": MIN_ROUNDS - len(finished),
        "closure": closure_of(request),
        "weights": weight_views(fit),
    }
    return render(request, "lab/lab.html", context | extra)


@require_GET
@never_cache
def lab(request: HttpRequest) -> HttpResponse:
    return _lab_page(request)


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    student = ensure_student(request)
    limits.LAB_ROUNDS.spend(student)
    rounds.start_round(student, timezone.now())
    return redirect("lab")


@require_POST
def believe(request: HttpRequest, round_id: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=round_id, student_id=student_id(request) or NOBODY)
    form = BeliefForm(request.POST)
    if not form.is_valid():
        return _lab_page(request, refused=True)
    rounds.state_belief(round, now=timezone.now(), **form.cleaned_data)
    return redirect("lab")


@require_GET
@closed_in_quizzes
@works_figures
def simulation(request: HttpRequest) -> HttpResponse:
    """Simulate the calculator's figures, which arrive in the same query."""
    question = MODES[mode_of(request.GET)](request.GET).question()
    if question is None:
        return calculator_page(request)  # which says why, and keeps the figures
    cases = next((n for n in CASES if str(n) == request.GET.get("cases")), CASES[1])
    seed = request.GET.get("seed", "")[:20] or secrets.token_hex(4)
    context = {
        "view": ProblemView(question),
        "run": simulate(question.model, question.ask.of, cases, seed),
        "seed": seed,
        "cases": cases,
        "sizes": CASES,
    }
    return render(request, "lab/simulation.html", context)
