from importlib import import_module

from django.apps import AppConfig
from django.utils import translation

from problems import languages


class AttemptsConfig(AppConfig):
    name = "bayesquiz.attempts"

    def ready(self) -> None:
        languages.follow(translation.get_language)
        import_module("bayesquiz.attempts.issuing")  # connects its receiver
