{# Makes and alters tables and views, one statement at a time. #}

{# The lake has no temporary tables. dbt asks for one only to learn its columns, so it gets an empty table. #}
{% macro lakehouse__create_table_as(temporary, relation, sql) %}
  {{ lakehouse_replace("table", relation, sql if temporary else lakehouse_contracted(sql)) }}
  {{ "with no data" if temporary }}
{% endmacro %}

{# A unit test's is named after the tested model, because the test's own name need not fit the layer's pattern. #}
{% macro lakehouse__make_temp_relation(relation, suffix) %}
  {% if model.resource_type != "unit_test" %}{{ return(default__make_temp_relation(relation, suffix)) }}{% endif %}
  {% set tested = model.tested_node_unique_id.split(".")[2] %}
  {{ return(relation.replace_path(identifier=tested[:44] ~ suffix ~ "_" ~ local_md5(model.unique_id)[:10])) }}
{% endmacro %}

{% macro lakehouse__create_view_as(relation, sql) %}
  {{ lakehouse_replace("view", relation, lakehouse_contracted(sql)) }}
{% endmacro %}

{% macro lakehouse_replace(type, relation, sql) %}
  {{ config.get("sql_header") or "" }}
  create or replace {{ type }} {{ relation.render() }} as (
    {{ sql }}
  )
{% endmacro %}

{% macro lakehouse_contracted(sql) %}
  {% set contract = config.get("contract") %}
  {% if not (contract and contract.enforced) %}{{ return(sql) }}{% endif %}
  {% do get_assert_columns_equivalent(sql) %}
  {# For its warning about each constraint. #}
  {% do get_table_columns_and_constraints() %}
  {{ return(get_select_subquery(sql)) }}
{% endmacro %}

{% macro lakehouse__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% for column in add_columns or [] %}
    {% do run_query("alter table " ~ relation.render() ~ " add column " ~ column.quoted ~ " " ~ column.data_type) %}
  {% endfor %}
  {% for column in remove_columns or [] %}
    {% do run_query("alter table " ~ relation.render() ~ " drop column " ~ column.quoted) %}
  {% endfor %}
{% endmacro %}

{% macro lakehouse__alter_column_type(relation, column_name, new_column_type) %}
  {% do run_query("alter table " ~ relation.render() ~ " alter column " ~ adapter.quote(column_name) ~ " type " ~ new_column_type) %}
{% endmacro %}

{% macro lakehouse__alter_relation_comment(relation, comment) %}
  comment on {{ relation.type }} {{ relation.render() }} is {{ lakehouse_text(comment) }}
{% endmacro %}

{% macro lakehouse__alter_column_comment(relation, columns) %}
  {% for name, column in columns.items() if column.description and relation.is_table %}
    {% do run_query("comment on column " ~ relation.render() ~ "." ~ adapter.quote(name) ~ " is " ~ lakehouse_text(column.description)) %}
  {% endfor %}
{% endmacro %}
