"""A new site's tables are made from the models. An upgraded site's come from the migrations."""

from tests.sites import Site

CREATE = """
from django.db import connection
from bayesquiz.operations import schema
schema.create(connection)
"""
# Leaves out the order of columns and the names of constraints, as a renamed column keeps old ones.
DESCRIBE = """
from django.db import connection
from bayesquiz.operations import schema
look, cursor = connection.introspection, connection.cursor()
# Django's own migrations give this unused table a wider id than its model has.
for table in set(look.table_names(cursor)) - {"auth_group_permissions"}:
    cursor.execute(f"SELECT count(*) FROM {table}")
    print(table, cursor.fetchone())
    columns = look.get_table_description(cursor, table)
    for part in *columns, *look.get_constraints(cursor, table).values():
        print(table, part)
print(schema.is_current(connection))
"""


def test_a_new_database_is_the_one_that_the_migrations_make(site, tmp_path, request):
    url = site.url and request.getfixturevalue("cluster").new_database()
    migrated = Site(tmp_path / "other", url).migrated().python(DESCRIBE).splitlines()
    created = site.python(CREATE + DESCRIBE).splitlines()

    assert created[-1] == "True"
    assert sorted(created) == sorted(migrated)
