from bayesquiz.common.gateway import arrival, guarded

__all__ = ["arrival", "guarded"]
