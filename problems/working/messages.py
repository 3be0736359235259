"""Everything that marking says.

Stored marks are shown by processes that have marked nothing, so `marking` loads these at once.
No message holds a true value: they quote the student's figures and name quantities.
"""

from problems.messages import define

# Limits

too_many = define("working.too-many-lines", "Working can have at most {limit} lines.")
too_long = define("working.line-too-long", "A line of working can have at most {limit} characters.")

# Reading a line

NO_CLAIM = define("working.no-claim", "There is nothing on this line that can be checked.")()
unknown_event = define(
    "working.unknown-event", "“{text}” cannot be read. The story’s events are: {names}."
)
not_fixed = define("working.not-fixed", "The story does not fix {text}.")
NO_VALUE = define("working.no-value", "That calculation has no value.")()

# Names for quantities

# Translators: This lands inside other sentences, so give it a form that needs no grammatical case.
those = define("working.those", "the {cases} who {hypothesis_plural} and {evidence_plural}")
ratio = define("working.likelihood-ratio", "the likelihood ratio")
everyone = define("working.everyone", "the number in all")

# Which piece is wrong

is_not = define("working.is-not", "{figure} is not right for {quantity}.")
is_wrong_formula = define("working.wrong-formula", "That formula does not give {quantity}.")
is_another = define("working.is-another", "{figure} is {actual}, but this needs {quantity}.")
not_taken_from_one = define(
    "working.not-taken-from-one",
    "This needs {quantity}, and {figure} is the chance of the opposite.",
)
not_multiplied = define(
    "working.not-multiplied", "{figure} is only {actual}. It has to be multiplied by {missing}."
)
factor_missing = define("working.factor-missing", "The product leaves out {missing}.")
term_missing = define("working.term-missing", "The total leaves out {missing}.")
bottom_lacks = define("working.bottom-lacks", "The bottom leaves out {missing}.")
not_in_sum = define("working.not-in-sum", "{figure} does not belong in that sum.")
not_in_product = define("working.not-in-product", "{figure} does not belong in that product.")
wrong_figure = define("working.wrong-figure", "{figure} is not the right figure there.")
top_is_right = define("working.top-is-right", "The top is right. {fault}")
bottom_is_right = define("working.bottom-is-right", "The bottom is right. {fault}")
UPSIDE_DOWN = define("working.upside-down", "The fraction is upside down.")()
OTHER_ORDER = define("working.other-order", "The subtraction is the wrong way round.")()
SOMETHING_MISSING = define("working.something-missing", "Part of the calculation is missing.")()
WRONG_OPERATION = {
    "×": define("working.multiply", "Those are the right figures, but they must be multiplied.")(),
    "+": define("working.add", "Those are the right figures, but they must be added.")(),
    "/": define("working.divide", "Those are the right figures, but this step divides.")(),
    "−": define("working.subtract", "Those are the right figures, but this step subtracts.")(),
}

# A line as a whole

FOLLOWS = define("working.follows", "This follows rightly from your earlier figures.")()
ROUGH = define("working.rough", "The method is right, but a figure in it was rounded too far.")()
arithmetic = define("working.arithmetic", "{calculation} does not come to {figure}.")
too_round = define("working.too-round", "{figure} is rounded too far. Keep three digits.")
NOT_SO = define("working.not-so", "That is not so in this story.")()
SIDES_DIFFER = define("working.sides-differ", "The two sides are not equal.")()
NOT_A_STEP = define("working.not-a-step", "This calculation gives nothing that the story needs.")()
UNLABELLED = define(
    "working.unlabelled", "It is not clear what this works out. Say which probability it is."
)()

# The working as a whole

first_wrong = define("working.first-wrong-line", "Line {number} is the first to go wrong. {fault}")
TOO_MUCH = define(
    "working.too-much", "This working is too much to check. Keep to the lines that you need."
)()
NOT_CHECKED = define(
    "working.not-checked", "This line was not checked, because too many before it are wrong."
)()
RIVAL = define(
    "working.rival", "This is one of several values for one quantity, so it earns nothing."
)()

# What each mark is for

for_product = define("mark.product", "The product for {quantity}")
for_total = define("mark.total", "Adding up {quantity}")
for_finding = define("mark.finding", "Finding {quantity}")
FOR_NUMERATOR = define("mark.numerator", "The right numerator")()
FOR_QUOTIENT = define("mark.quotient", "Dividing by the total")()
FOR_METHOD = define("mark.method", "A right method for the answer")()
FOR_EQUATION = define("mark.equation", "An equation for the unknown")()
FOR_ANSWER = define("mark.answer", "The answer")()
