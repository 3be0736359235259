"""What each mistake is called, and how to ask a student whether they made it.

A match is evidence, not proof, so each message is a question. None holds a figure other than
the student's own, so none can give the key away.
"""

from typing import NamedTuple

from problems.model.phrases import Wording


class Mistake(NamedTuple):
    title: str
    advice: str
    """What to do next time, in any story."""
    question: str
    """In it, {h} is a hypothesis, {e} the evidence, {n} the prediction and {you} the answer."""


MISTAKES = {
    "inverse": Mistake(
        "Reversing the condition",
        "Ask which fact you already know. That one goes after “given”.",
        "{you} is the probability that {e}, given that {h}. Were you answering that? "
        "The question runs the other way: you already know that {e}.",
    ),
    "ignored-prior": Mistake(
        "Ignoring the base rate",
        "Weigh each likelihood by how common its hypothesis was to begin with.",
        "Did you treat the possibilities as equally likely to begin with? That gives {you}. "
        "The evidence has to be weighed against how likely each one already was.",
    ),
    "joint": Mistake(
        "Stopping before the division",
        "Divide the joint probability by the probability of the evidence.",
        "{you} is the probability that {h} and also {e}. Did you stop there? "
        "You know that {e}, so only the {those_e} count.",
    ),
    "prior-only": Mistake(
        "Ignoring the evidence",
        "The prior is only the starting point. Bring in the likelihood.",
        "Did you stop at the prior? {you} takes no account of whether {e}.",
    ),
    "evidence-only": Mistake(
        "Giving the probability of the evidence",
        "The total for the evidence is a step on the way. Ask what part of it you need.",
        "{you} is the overall probability that {e}. Did you stop there? "
        "Only some of those {cases} {h_plural}.",
    ),
    "complement": Mistake(
        "Answering the opposite question",
        "Before answering, read again which outcome is asked about.",
        "Did you work out the opposite outcome? Read again which one is asked about.",
    ),
    "prior-over-evidence": Mistake(
        "Leaving the likelihood out of the top",
        "The top of Bayes’ rule is the prior times the likelihood.",
        "Did you divide all the {those_h} by all the {those_e}? That gives {you}. "
        "The top should count only those for which both things are true.",
    ),
    "odds-for-probability": Mistake(
        "Giving odds for a probability",
        "A probability divides by all the cases, including those on top.",
        "Did you divide the favourable cases by the other cases? That gives odds. "
        "A probability divides by all the {those_e}.",
    ),
    "likelihood-difference": Mistake(
        "Subtracting the likelihoods",
        "Likelihoods belong to different groups. Turn each into a count first.",
        "Did you subtract one rate from the other? That gives {you}, "
        "but the two rates are shares of different groups of {cases}.",
    ),
    "false-alarm-complement": Mistake(
        "Taking one minus the other group’s rate",
        "A rate within one group says nothing about how large that group is.",
        "Of the {those_h}, {you} are not among those {pronoun} {e_plural}. "
        "Were you answering that? The question is about the {those_e}.",
    ),
    "unweighted-alternative": Mistake(
        "Not weighting the alternative",
        "Multiply every likelihood by its own prior, not only the first.",
        "Did you use the rate for the {those_h} without multiplying it by their share of "
        "all {cases}? That gives {you}.",
    ),
    "swapped-error-rate": Mistake(
        "Using a rate in place of its complement",
        "Check whether the story says how often the evidence appears, or how often it does not.",
        "For the {those_h}, did you use the rate of the opposite result? "
        "You need the probability that {e}.",
    ),
    "last-observation-only": Mistake(
        "Using only the last observation",
        "Every observation counts: multiply their likelihoods.",
        "Did you use just one observation? The last one by itself gives {you}, but they all count.",
    ),
    "first-observation-only": Mistake(
        "Using only the first observation",
        "Every observation counts: multiply their likelihoods.",
        "Did you stop after the first observation? That gives {you}, but they all count.",
    ),
    "with-replacement": Mistake(
        "Treating draws as replaced",
        "When a draw is not put back, count again what is left before the next.",
        "Did you use the same chances for every draw? That gives {you}. "
        "Here each draw changes what is left for the next.",
    ),
    "hypothesis-left-out": Mistake(
        "Leaving out a possibility",
        "List every way the evidence could come about before you add.",
        "Did you leave out the {those_h}? Some of them also {e_plural}.",
    ),
    "elimination-only": Mistake(
        "Only crossing out the impossible",
        "Evidence can favour one of the remaining hypotheses over another.",
        "Did you cross out what is now impossible and share its chance among the rest? "
        "Ask also how likely it was, under each of them, that {e}.",
    ),
    "likelihood-only": Mistake(
        "Giving a likelihood by itself",
        "A likelihood holds within one group. Multiply it by that group’s share.",
        "{you} is the probability that {e}, given that {h}. Were you answering that? "
        "Here you are not told that {h}.",
    ),
    "unweighted-average": Mistake(
        "Averaging without weights",
        "Weigh each rate by the probability of its hypothesis.",
        "Did you take a plain average of the rates? That gives {you}, "
        "but the possibilities are not equally likely.",
    ),
    "likelihood-sum": Mistake(
        "Adding rates from different groups",
        "Weigh each rate by the probability of its hypothesis, then add.",
        "Did you add the rates as they stand? That gives {you}, "
        "but each is a share of a different group of {cases}.",
    ),
    "posterior-for-joint": Mistake(
        "Reading “and” as “given”",
        "“And” is a share of all cases, so there is nothing to divide by.",
        "{you} is the probability that {h}, given that {e}. Were you answering that? "
        "The question asks for both at once, out of all {cases}.",
    ),
    "assumed-independent": Mistake(
        "Treating the events as independent",
        "Multiply by the rate within the group, not by the overall rate.",
        "Did you multiply the two overall probabilities? That works only for independent "
        "events. Use the rate among the {those_h}.",
    ),
    "added-not-multiplied": Mistake(
        "Adding for “and”",
        "For one thing and then another, multiply.",
        "Did you add the probabilities? That gives {you}. "
        "Both happening cannot be more likely than either one.",
    ),
    "probability-for-odds": Mistake(
        "Giving a probability for odds",
        "Odds set the cases for beside the cases against, not beside the total.",
        "Did you work out the probability that {h}? "
        "Odds compare the cases for with the cases against, not with the total.",
    ),
    "odds-reversed": Mistake(
        "Reversing the odds",
        "Odds in favour put the cases for first.",
        "Did you give the odds against? The question wants the {those_h} first.",
    ),
    "probability-times-ratio": Mistake(
        "Updating a probability as if it were odds",
        "Turn the prior into odds before multiplying by the likelihood ratio.",
        "Did you multiply the prior probability by the likelihood ratio? "
        "That rule needs the prior odds.",
    ),
    "prediction-from-prior": Mistake(
        "Predicting from the prior",
        "Update first, then predict with the posterior.",
        "{you} is the prediction before anything is observed. Did you leave out that {e}? "
        "It changes how likely each possibility is.",
    ),
    "likeliest-only": Mistake(
        "Betting on the likeliest hypothesis",
        "Every hypothesis that is still possible has a share in a prediction.",
        "{you} would be right if you knew that {h}. Did you assume so? It is not certain.",
    ),
    "posterior-for-prediction": Mistake(
        "Stopping at the posterior",
        "After updating, weigh each hypothesis’s prediction by its posterior.",
        "{you} is the updated probability that {h}. Did you stop there? "
        "The question asks whether {n}.",
    ),
    "unscaled-prediction": Mistake(
        "Predicting what has already happened",
        "What you have seen is certain now, so divide by its probability.",
        "{you} is the probability, from the start, that {e} and then {n}. "
        "Did you forget to divide? The first part has already happened.",
    ),
    "target-for-input": Mistake(
        "Taking the target for the input",
        "The target is a posterior. The input that reaches it depends on the other figures too.",
        "{you} is the target itself. Did you expect the input to match it? "
        "The two are shares of different groups of {cases}.",
    ),
    "prior-left-as-odds": Mistake(
        "Leaving an answer as odds",
        "Odds of a to b are a probability of a out of a + b.",
        "Did you find the prior odds and stop? The question asks for a probability.",
    ),
    "misnamed": Mistake(
        "Mixing up the terms",
        "First find which group the figure is a share of, then what is counted in it.",
        "Which group is the figure a share of?",
    ),
    "missed-error": Mistake(
        "Passing a faulty solution",
        "Check each line against the rule it claims to use, and the last against the question.",
        "Does every line follow from the rule it names?",
    ),
    "wrong-group": Mistake(
        "Counting from the wrong group",
        "Each rate applies to one group. Find that group’s size first.",
        "Did you start from the wrong group? This step is about the {those_h}.",
    ),
    "whole-group": Mistake(
        "Counting a whole group",
        "Within each group, keep only the cases that show the evidence.",
        "That is all the {those_h}. Did you mean to keep only those {pronoun} {e_plural}?",
    ),
    "wrong-figure": Mistake(
        "Picking the wrong figure from the story",
        "For each figure in the story, ask: a share of what?",
        "Did you take {you} from another part of the story? It describes something else. "
        "Ask of each figure: a share of which {cases}?",
    ),
    "wrong-rate": Mistake(
        "Applying the wrong rate",
        "Match each rate to the group that it describes.",
        "Did you use a rate that belongs elsewhere? This step is about the {those_h}.",
    ),
    "joint-for-likelihood": Mistake(
        "Reading “if” as “and”",
        "Once you suppose a hypothesis, its prior plays no part.",
        "Did you multiply by the prior? Here you may suppose that {h}, so look at those "
        "{cases} alone.",
    ),
    "part-over-part": Mistake(
        "Dividing one part by the other",
        "A probability is a part over the whole.",
        "Did you divide one part by the other part? A probability divides by the whole.",
    ),
}


def ask_about(slug: str, wording: Wording, hypothesis: int, answer: str) -> str:
    """Return the mistake's question in the story's terms."""
    subject, evidence = wording.hypotheses[hypothesis], wording.evidence
    return MISTAKES[slug].question.format(
        you=answer,
        cases=wording.cases,
        pronoun=wording.pronoun,
        h=subject.clause,
        h_plural=subject.plural,
        those_h=wording.those(subject),
        e=evidence.clause,
        e_plural=evidence.plural,
        those_e=wording.those(evidence),
        n=wording.next.clause,
    )


_LESSONS = {
    "conditional-probability": "inverse complement likelihood-only posterior-for-joint "
    "assumed-independent "
    "added-not-multiplied joint-for-likelihood part-over-part wrong-figure whole-group",
    "bayes-rule": "joint prior-only evidence-only prior-over-evidence missed-error",
    "total-probability": "unweighted-alternative unweighted-average likelihood-sum "
    "wrong-group wrong-rate",
    "the-terms": "misnamed swapped-error-rate",
    "base-rates": "ignored-prior likelihood-difference target-for-input",
    "many-hypotheses": "hypothesis-left-out elimination-only",
    "odds-and-repeated-evidence": "odds-for-probability probability-for-odds odds-reversed "
    "probability-times-ratio prior-left-as-odds last-observation-only first-observation-only "
    "with-replacement",
    "prosecutors-fallacy": "false-alarm-complement",
    "bayes-and-laplace": "prediction-from-prior likeliest-only posterior-for-prediction "
    "unscaled-prediction",
}
LESSON_FOR = {slug: lesson for lesson, slugs in _LESSONS.items() for slug in slugs.split()}


def would_pass(slug: str) -> str:
    return f"The wrong method “{MISTAKES[slug].title}” would be marked correct."
