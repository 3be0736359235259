"""Which migrations a database has had, and bringing it up to this release's."""

from django.apps import apps
from django.apps.registry import Apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

Applied = set[tuple[str, str]]


class SiteError(Exception):
    """The operation was refused and changed nothing. The message says why."""


def applied_to(database: BaseDatabaseWrapper, what: str = "the database") -> Applied:
    """Raise SiteError if a later release has migrated it, as this one could then damage it."""
    loader = MigrationExecutor(database).loader
    if unknown := loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise SiteError(
            f"{what} was written by a newer release of bayesquiz (it has the migration "
            f"{'.'.join(min(unknown))}). Nothing was changed. Upgrade bayesquiz to open it."
        )
    return set(loader.applied_migrations)


def is_current(database: BaseDatabaseWrapper) -> bool:
    return applied_to(database) == set(MigrationExecutor(database).loader.graph.nodes)


def create(database: BaseDatabaseWrapper) -> None:
    """Give an empty database this release's tables, in a tenth of the time of its migrations."""
    executor = MigrationExecutor(database)
    executor.recorder.ensure_schema()
    with database.schema_editor() as editor:  # one transaction
        for model in apps.get_models():
            editor.create_model(model)
        for app, name in executor.loader.graph.nodes:
            executor.recorder.record_applied(app, name)


def migrate(database: BaseDatabaseWrapper, only: Applied | None = None) -> Apps:
    """Apply the migrations that it lacks, or `only` these. Return its models as they then are."""
    executor = MigrationExecutor(database)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (step, backwards)
        for step, backwards in executor.migration_plan(targets)
        if only is None or (step.app_label, step.name) in only
    ]
    return executor.migrate(targets, plan).apps
