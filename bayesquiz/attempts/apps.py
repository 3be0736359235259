from importlib import import_module

from django.apps import AppConfig
from django.utils import translation

from problems import messages


class AttemptsConfig(AppConfig):
    name = "bayesquiz.attempts"

    def ready(self) -> None:
        messages.translate_with(translation)
        import_module("bayesquiz.attempts.issuing")  # connects its receiver
