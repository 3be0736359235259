"""Texts for stored messages whose arguments today's texts no longer take. All were English."""

EARLIER = {
    "joint": (
        "{you} is the probability that {h} and also {e}. Did you stop there? You know that {e},"
        " so only the {those_e} count."
    ),
    "prior-over-evidence": (
        "Did you divide all the {those_h} by all the {those_e}? That gives {you}. The top "
        "should count only those for which both things are true."
    ),
    "odds-for-probability": (
        "Did you divide the favourable cases by the other cases? That gives odds. A probability"
        " divides by all the {those_e}."
    ),
    "false-alarm-complement": (
        "Of the {those_h}, {you} are not among those {pronoun} {e_plural}. Were you answering "
        "that? The question is about the {those_e}."
    ),
    "unweighted-alternative": (
        "Did you use the rate for the {those_h} without multiplying it by their share of all "
        "{cases}? That gives {you}."
    ),
    "swapped-error-rate": (
        "For the {those_h}, did you use the rate of the opposite result? You need the "
        "probability that {e}."
    ),
    "hypothesis-left-out": "Did you leave out the {those_h}? Some of them {e_plural} too.",
    "assumed-independent": (
        "Did you multiply the two overall probabilities? That works only for independent "
        "events. Use the rate among the {those_h}."
    ),
    "wrong-group": "Did you start from the wrong group? This step is about the {those_h}.",
    "whole-group": (
        "That is all the {those_h}. Did you mean to keep only those {pronoun} {e_plural}?"
    ),
    "wrong-rate": "Did you use a rate that belongs elsewhere? This step is about the {those_h}.",
    "most-likely.outweighed": "Another possibility accounts for more of the {those}.",
    "naming.other-term": "{term} is {meaning}. Is that what it says?",
    "working.those": "the {those}",
    "naming.unconditional": "the probability that {event}",
    "naming.conditional": "the probability that {event}, given that {condition}",
}
