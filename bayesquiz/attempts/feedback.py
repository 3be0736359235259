from bayesquiz.attempts.view_model import feedback_on

__all__ = ["feedback_on"]
