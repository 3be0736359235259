from problems.grading.verdicts import band_width, fits  # noqa: F401  # OLD
