{# Makes and alters tables and views. #}

{% macro lakehouse__create_table_as(temporary, relation, sql) %}
  {{ config.get("sql_header") or "" }}
  {% if not temporary and lakehouse_has_contract() %}
    {{ lakehouse_create_with_constraints(relation, sql) }}
  {% else %}
    create or replace {{ "temporary" if temporary }} table {{ relation.render() }} as (
      {{ sql }}
    )
  {% endif %}
{% endmacro %}

{# The new table is empty until it is filled, so a query that may read the old one runs first. #}
{% macro lakehouse_create_with_constraints(relation, sql) %}
  {% set rows = lakehouse_contracted(sql) %}
  {% if load_cached_relation(relation) and modules.re.search("(?i)\\b" ~ relation.identifier ~ "\\b", sql) %}
    {% set staged = make_temp_relation(relation) %}
    create or replace temporary table {{ staged }} as ({{ rows }});
    {% set rows = "from " ~ staged %}
  {% endif %}
  create or replace table {{ relation.render() }} {{ get_table_columns_and_constraints() }};
  insert into {{ relation.render() }} ({{ default__get_column_names() }}) ({{ rows }});
{% endmacro %}

{# A temporary table is in no schema. Only its session sees it, so a shortened name meets no other node's. #}
{% macro lakehouse__make_temp_relation(relation, suffix) %}
  {% set name = modules.re.sub("[^A-Za-z0-9_]", "_", "_" ~ relation.identifier[:32] ~ suffix)[:64] %}
  {{ return(api.Relation.create(identifier=name, type="table")) }}
{% endmacro %}

{% macro lakehouse__create_view_as(relation, sql) %}
  {{ config.get("sql_header") or "" }}
  create or replace view {{ relation.render() }} as (
    {{ lakehouse_contracted(sql) }}
  )
{% endmacro %}

{% macro lakehouse_has_contract() %}
  {% set contract = config.get("contract") %}
  {{ return(contract and contract.enforced) }}
{% endmacro %}

{# The query with its contract's order of columns, if it keeps that contract. #}
{% macro lakehouse_contracted(sql) %}
  {% if not lakehouse_has_contract() %}{{ return(sql) }}{% endif %}
  {% do get_assert_columns_equivalent(sql) %}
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

{# A materialized view's rows are an ordinary table. #}
{% macro lakehouse_kind(relation) -%}
  {{ "view" if relation.is_view else "table" }}
{%- endmacro %}

{% macro lakehouse__alter_relation_comment(relation, comment) %}
  comment on {{ lakehouse_kind(relation) }} {{ relation.render() }} is {{ lakehouse_text(comment) }}
{% endmacro %}

{% macro lakehouse__alter_column_comment(relation, columns) %}
  {% for name, column in columns.items() if column.description and not relation.is_view %}
    {% do run_query("comment on column " ~ relation.render() ~ "." ~ adapter.quote(name) ~ " is " ~ lakehouse_text(column.description)) %}
  {% endfor %}
{% endmacro %}
