{# dbt's cross-database macros, where its default isn't DuckDB's SQL. #}

{% macro lakehouse__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro lakehouse__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + ({{ interval }}) * interval '1 {{ datepart }}')
{%- endmacro %}

{% macro lakehouse__datediff(first_date, second_date, datepart) -%}
  date_diff('{{ datepart }}', ({{ first_date }})::timestamp, ({{ second_date }})::timestamp)
{%- endmacro %}

{% macro lakehouse__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro lakehouse__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  array_to_string(list({{ measure }} {{ order_by_clause or "" }})[1:{{ limit_num or "" }}], {{ delimiter_text }})
{%- endmacro %}
