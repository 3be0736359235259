import json
from argparse import Namespace

from bayesquiz.cli import CommandError
from bayesquiz.cli.drawing import read_scenario
from problems.scenario.lint import lint
from problems.scenario.schema import ScenarioError


def run(arguments: Namespace) -> int:
    try:
        scenario = read_scenario(arguments.file)
        found = lint(scenario)
    except (CommandError, ScenarioError) as error:
        if not arguments.json:
            raise CommandError(str(error)) from None
        print(json.dumps({"error": str(error)}))
        return 1
    if arguments.json:
        facts = {"id": scenario.id, "variants": found.variants, "exact": found.exact}
        rejections = [
            {"reason": str(reason), "percent": percent} for reason, percent in found.rejections
        ]
        warnings = [str(warning) for warning in found.warnings]
        print(json.dumps(facts | {"rejections": rejections, "warnings": warnings}))
        return 0
    lines = [f"{scenario.id} is usable. {found.summary}"]
    lines += [f"Rejected in {percent}% of draws: {reason}" for reason, percent in found.rejections]
    lines += [f"Warning: {warning}" for warning in found.warnings]
    print("\n".join(lines))
    return 0
