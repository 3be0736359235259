from importlib import import_module

from django.apps import AppConfig


class CoursesConfig(AppConfig):
    name = "bayesquiz.courses"

    def ready(self) -> None:
        for name in ("enrolment", "staff"):  # connects their receivers
            import_module(f"{self.name}.{name}")
