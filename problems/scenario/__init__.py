"""From a scenario file to a drawn problem."""
