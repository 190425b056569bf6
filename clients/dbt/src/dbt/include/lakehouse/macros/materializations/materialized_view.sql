{#
  The lake builds a materialized view only once its definition is committed. So the definition, grants and policy are
  one transaction, and the comments and the hooks that come last, which may read the rows, are another.
#}
{% materialization materialized_view, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="materialized_view") %}
  {% do lakehouse_begin(relation) %}
  {% set existing = load_cached_relation(relation) %}
  {% set definition = materialized_view_get_build_sql(existing, relation, none, none) %}
  {% set refresh = lakehouse__refresh_materialized_view(relation) %}
  {% if definition | trim != refresh %}
    {% call statement() %}{{ definition }}{% endcall %}
  {% endif %}
  {% do apply_grants(relation, config.get("grants"), should_revoke=true) %}
  {% do adapter.commit() %}

  {% call statement("main", auto_begin=false) %}{{ refresh }} {{ "force" if existing and should_full_refresh() }}{% endcall %}
  {% do lakehouse_finish(relation) %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{% macro lakehouse__get_create_materialized_view_as_sql(relation, sql) %}
  create or replace materialized view {{ relation.render() }} refresh {{ lakehouse_refresh_schedule() }} as
  {{ lakehouse_contracted(sql) }}
{% endmacro %}

{% macro lakehouse__get_replace_materialized_view_sql(relation, sql) %}
  {{ get_create_materialized_view_as_sql(relation, sql) }}
{% endmacro %}

{% macro lakehouse__refresh_materialized_view(relation) -%}
  refresh materialized view {{ relation.render() }}
{%- endmacro %}

{% macro lakehouse__drop_materialized_view(relation) -%}
  drop materialized view if exists {{ relation.render() }}
{%- endmacro %}

{# A new query counts as a change too, so a run never leaves the old one in place unasked. #}
{% macro lakehouse__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% set present = adapter.get_materialized_view(existing_relation) %}
  {% if present.sql | trim != lakehouse_contracted(sql) | trim %}{{ return("sql") }}{% endif %}
  {{ return("refresh" if present.refresh != lakehouse_refresh_schedule() else none) }}
{% endmacro %}

{% macro lakehouse__get_alter_materialized_view_as_sql(relation, change, sql, existing_relation, backup_relation, intermediate_relation) %}
  {% if change == "sql" %}
    {{ get_replace_sql(existing_relation, relation, sql) }}
  {% else %}
    alter materialized view {{ relation.render() }} set refresh {{ lakehouse_refresh_schedule() }}
  {% endif %}
{% endmacro %}

{% macro lakehouse_refresh_schedule() %}
  {% set given = config.get("refresh", "manual") %}
  {% if given is mapping and "cron" in given and not given | reject("in", ("cron", "time_zone")) | list %}
    {{ return(adapter.cron_schedule(given["cron"], given.get("time_zone", "UTC"))) }}
  {% endif %}
  {% set refresh = given | string | lower | replace("-", " ") | replace("_", " ") %}
  {% if refresh not in ("manual", "hourly", "daily", "weekly", "on change") %}
    {% do exceptions.raise_compiler_error("`refresh` is manual, hourly, daily, weekly, on-change or {cron, time_zone}, not '" ~ refresh ~ "'.") %}
  {% endif %}
  {{ return(refresh) }}
{% endmacro %}
