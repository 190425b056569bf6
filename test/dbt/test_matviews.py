"""Materialized views. A new schedule is altered in place, and a new query replaces the view."""

from dbt.tests.adapter.materialized_view import basic, changes
from dbt.tests.util import get_connection, get_model_file, set_model_file


def relation_type(project, relation):
    with get_connection(project.adapter):
        listed = project.adapter.list_relations_without_caching(relation)
    return next((str(each.type) for each in listed if each.identifier == relation.identifier), None)


def definition(project, relation):
    with get_connection(project.adapter):
        return project.adapter.get_materialized_view(relation)


class TestBasic(basic.MaterializedViewBasic):
    query_relation_type = staticmethod(relation_type)

    @staticmethod
    def insert_record(project, table, record):
        project.run_sql(f"insert into {table} (id, value) values {record}")

    @staticmethod
    def refresh_materialized_view(project, materialized_view):
        project.run_sql(f"refresh materialized view {materialized_view}")

    @staticmethod
    def query_row_count(project, relation):
        return project.run_sql(f"select count(*) from {relation}", fetch="one")[0]


class Changes(changes.MaterializedViewChanges):
    query_relation_type = staticmethod(relation_type)

    @staticmethod
    def check_start_state(project, materialized_view):
        view = definition(project, materialized_view)
        assert view["refresh"] == "manual"
        assert "limit 1" not in view["sql"]

    @staticmethod
    def change_config_via_alter(project, materialized_view):
        model = get_model_file(project, materialized_view)
        set_model_file(project, materialized_view, "{{ config(refresh='weekly') }}" + model)

    @staticmethod
    def check_state_alter_change_is_applied(project, materialized_view):
        assert definition(project, materialized_view)["refresh"] == "weekly"

    @staticmethod
    def change_config_via_replace(project, materialized_view):
        set_model_file(project, materialized_view, get_model_file(project, materialized_view) + " limit 1")

    @staticmethod
    def check_state_replace_change_is_applied(project, materialized_view):
        assert project.run_sql(f"select count(*) from {materialized_view}", fetch="one") == (1,)


class TestApply(Changes, changes.MaterializedViewChangesApplyMixin):
    pass


class TestApplyCron(Changes, changes.MaterializedViewChangesApplyMixin):
    @staticmethod
    def change_config_via_alter(project, materialized_view):
        config = "{{ config(refresh={'cron': '30 6 * * *', 'time_zone': 'Asia/Tokyo'}) }}"
        set_model_file(project, materialized_view, config + get_model_file(project, materialized_view))

    @staticmethod
    def check_state_alter_change_is_applied(project, materialized_view):
        assert definition(project, materialized_view)["refresh"] == "cron '30 6 * * *' at time zone 'Asia/Tokyo'"


class TestContinue(Changes, changes.MaterializedViewChangesContinueMixin):
    pass


class TestFail(Changes, changes.MaterializedViewChangesFailMixin):
    pass
