from bayesquiz.answering.urls import urlpatterns

__all__ = ["urlpatterns"]
