from problems.curriculum import FAMILIES, OWN, family_name  # noqa: F401  # OLD
