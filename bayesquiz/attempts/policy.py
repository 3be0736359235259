from bayesquiz.attempts.models import Policy, Support

__all__ = ["Policy", "Support"]
