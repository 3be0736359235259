"""The two steps that are answered by choosing: what is asked, and which formula says it."""

from hashlib import sha256

from problems.hints import symbols
from problems.hints.steps import FIRST_STEP, Choice, Stage, Step
from problems.model import Kind
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Operation,
    over,
    product,
    total,
)
from problems.notation.parse import AnswerFormat
from problems.problem import Problem


def shuffled(problem: Problem, choices: list[Choice]) -> tuple[Choice, ...]:
    """Order the choices by what is on the page, so that position gives nothing away."""
    page = f"{problem.story}{problem.table}{problem.question}"
    return tuple(sorted(choices, key=lambda choice: sha256(f"{page}{choice}".encode()).digest()))


def asking(
    problem: Problem, choices: list[Choice], prompt: str = "What does the question ask for?"
) -> Step:
    ordered = shuffled(problem, choices)
    return Step(FIRST_STEP, Stage.ASKED, AnswerFormat.CHOICE, prompt, prompt, choices=ordered)


def asked_step(problem: Problem) -> Step:
    wording, question = problem.wording, problem.model.question
    h, e, n = wording.hypotheses[question.of].clause, wording.evidence.clause, wording.next.clause
    posterior = f"The probability that {h}, given that {e}"
    likelihood = f"The probability that {e}, given that {h}"
    joint = f"The probability that {h} and also {e}"
    evidence = f"The overall probability that {e}"
    prior = f"The probability that {h}, before anything is observed"
    is_known = f"You already know that {e}, so that belongs after “given”."
    nothing_known = "That takes something as known. The question does not."
    not_used = f"That makes no use of what you know: {e}."
    match question.kind:
        case Kind.POSTERIOR:
            choices = [
                Choice(posterior),
                Choice(likelihood, f"That is the other way round. {is_known}", "inverse"),
                Choice(joint, f"That treats both as still uncertain. {is_known}", "joint"),
                Choice(prior, not_used, "prior-only"),
            ]
        case Kind.JOINT:
            choices = [
                Choice(joint),
                Choice(likelihood, nothing_known, "likelihood-only"),
                Choice(posterior, nothing_known, "posterior-for-joint"),
                Choice(evidence, "That is only one of the two things asked.", "evidence-only"),
            ]
        case Kind.EVIDENCE:
            choices = [
                Choice(evidence),
                Choice(likelihood, nothing_known, "likelihood-only"),
                Choice(posterior, nothing_known),
                Choice(joint, "That is only one way for it to happen.", "hypothesis-left-out"),
            ]
        case Kind.ODDS:
            choices = [
                Choice(f"The odds that {h}, given that {e}"),
                Choice(posterior, "The question asks for odds.", "probability-for-odds"),
                Choice(prior.replace("probability", "odds", 1), not_used, "prior-only"),
                Choice(likelihood, f"That is the other way round. {is_known}", "inverse"),
            ]
        case Kind.PREDICTIVE:
            choices = [
                Choice(f"The probability that {n}, given that {e}"),
                Choice(
                    f"The probability that {n}, whatever came before",
                    not_used,
                    "prediction-from-prior",
                ),
                Choice(
                    f"The probability that {n}, given that {h}",
                    f"You do not know that {h}.",
                    "likeliest-only",
                ),
                Choice(
                    posterior,
                    "That is a step on the way. The question is about what comes next.",
                    "posterior-for-prediction",
                ),
            ]
    return asking(problem, choices)


def formula_step(problem: Problem) -> Step:
    subject, right = symbols.formula(problem.model)
    choices = [Choice(Equation((subject, right)))] + [
        Choice(Equation((subject, wrong)), objection, method)
        for wrong, objection, method in _wrong_formulas(problem)
    ]
    legend = symbols.legend(problem.model, problem.wording)
    prompt = f"{legend} Which formula says what you have just done?"
    return Step(
        "formula",
        Stage.FORMULA,
        AnswerFormat.CHOICE,
        prompt,
        "Formula",
        choices=shuffled(problem, choices),
    )


def _wrong_formulas(problem: Problem) -> list[tuple[Expression, str, str]]:
    prior, likelihood, evidence = symbols.PRIOR, symbols.LIKELIHOOD, symbols.EVIDENCE
    each = symbols.numbered(problem.model)
    likelihoods = [Name(f"P(E|{h})") for h in each]
    match problem.model.question.kind:
        case Kind.POSTERIOR:
            return [
                (product(prior, likelihood), "That stops before dividing by the total.", "joint"),
                (
                    over(prior, evidence),
                    "The top must count the cases with both H and E.",
                    "prior-over-evidence",
                ),
                (
                    over(product(evidence, likelihood), prior),
                    "P(H) and P(E) have changed places.",
                    "",
                ),
            ]
        case Kind.JOINT:
            return [
                (
                    product(prior, evidence),
                    "That holds only if H and E are independent.",
                    "assumed-independent",
                ),
                (
                    total([prior, likelihood]),
                    "A share of a share is a product.",
                    "added-not-multiplied",
                ),
            ]
        case Kind.EVIDENCE:
            return [
                (
                    total(likelihoods),
                    "Each rate must be weighted by its group’s share.",
                    "likelihood-sum",
                ),
                (
                    product(Name(f"P({each[0]})"), likelihoods[0]),
                    "That is only one of the ways.",
                    "hypothesis-left-out",
                ),
            ]
        case Kind.ODDS:
            return [
                (symbols.LIKELIHOOD_RATIO, "That leaves out the prior odds.", "ignored-prior"),
                (
                    Operation("×", prior, symbols.LIKELIHOOD_RATIO),
                    "The prior must be odds too.",
                    "probability-times-ratio",
                ),
            ]
        case Kind.PREDICTIVE:
            return [
                (
                    symbols.weighted("P({})", "P(N|{})", each),
                    "Those weights ignore E.",
                    "prediction-from-prior",
                ),
                (
                    symbols.weighted("P(E|{})", "P(N|{})", each),
                    "The weights are the wrong way round.",
                    "inverse",
                ),
            ]
