from importlib import import_module

from django.apps import AppConfig


class AssignmentsConfig(AppConfig):
    name = "bayesquiz.assignments"

    def ready(self) -> None:
        for name in ("roster_changes", "progress", "syncing", "versions"):  # for their receivers
            import_module(f"{self.name}.{name}")
