from problems.curriculum import SKILLS, skill_of  # noqa: F401  # OLD
