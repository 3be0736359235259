"""From typed text to a verdict: tolerance, misconceptions and fairness."""
