from problems.problem import Phrase, Wording, plain_next, storyless  # noqa: F401
