{# What the lake holds, from the caller's own information_schema. #}

{% macro lakehouse_text(text) -%}
  '{{ text | replace("'", "''") }}'
{%- endmacro %}

{% macro lakehouse__list_schemas(database) %}
  {{ return(run_query("select schema_name from information_schema.schemata")) }}
{% endmacro %}

{% macro lakehouse__check_schema_exists(information_schema, schema) %}
  {{ return(run_query("select count(*) from information_schema.schemata where schema_name = " ~ lakehouse_text(schema | lower))) }}
{% endmacro %}

{% macro lakehouse__list_relations_without_caching(schema_relation) %}
  {% set sql %}
    select table_catalog, table_name, table_schema, if(table_type = 'VIEW', 'view', 'table')
    from information_schema.tables
    where table_schema = {{ lakehouse_text(schema_relation.schema | lower) }}
  {% endset %}
  {{ return(run_query(sql)) }}
{% endmacro %}

{% macro lakehouse__get_columns_in_relation(relation) %}
  {% set sql %}
    {% if relation.schema %}
      select column_name, data_type
      from information_schema.columns
      where table_schema = {{ lakehouse_text(relation.schema | lower) }}
        and table_name = {{ lakehouse_text(relation.identifier | lower) }}
      order by ordinal_position
    {% else %}
      select column_name, column_type from (describe {{ relation }})
    {% endif %}
  {% endset %}
  {{ return(sql_convert_columns_in_relation(run_query(sql))) }}
{% endmacro %}

{% macro lakehouse__get_catalog(information_schema, schemas) %}
  {% set sql %}
    select table_catalog as table_database, table_schema, table_name, table_type, table_comment,
      column_name, ordinal_position as column_index, data_type as column_type, column_comment,
      schema_owner as table_owner
    from information_schema.tables
    join information_schema.columns using (table_catalog, table_schema, table_name)
    join information_schema.schemata on schema_name = table_schema
    where table_schema in ({% for schema in schemas %}{{ lakehouse_text(schema | lower) }}{{ ", " if not loop.last }}{% endfor %})
    order by table_schema, table_name, column_index
  {% endset %}
  {{ return(run_query(sql)) }}
{% endmacro %}
