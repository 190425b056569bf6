{# dbt's cross-database macros, where its default isn't DuckDB's SQL. #}

{% macro lakehouse__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro lakehouse__current_timestamp_in_utc_backcompat() -%}
  (current_timestamp at time zone 'utc')::timestamp
{%- endmacro %}

{% macro lakehouse__snapshot_get_time() -%}
  now()::timestamp
{%- endmacro %}

{% macro lakehouse__snapshot_string_as_time(timestamp) -%}
  {{ lakehouse_text(timestamp | string) }}::timestamp
{%- endmacro %}

{# DuckDB can't tell whether a bare literal is a date or a time of day. #}
{% macro lakehouse__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {%- set is_literal = modules.re.fullmatch("'[^']*'", from_date_or_timestamp | trim) -%}
  ({{ "timestamp" if is_literal }} {{ from_date_or_timestamp }} + ({{ interval }}) * interval '1 {{ datepart }}')
{%- endmacro %}

{# dbt counts the Sundays that are passed, where DuckDB counts whole weeks. #}
{% macro lakehouse__datediff(first_date, second_date, datepart) -%}
  {%- if datepart | lower == "week" -%}
    (({{ lakehouse__datediff(first_date, second_date, "day") }}
      + dayofweek(({{ first_date }})::timestamp) - dayofweek(({{ second_date }})::timestamp)) // 7)
  {%- else -%}
    date_diff('{{ datepart }}', ({{ first_date }})::timestamp, ({{ second_date }})::timestamp)
  {%- endif -%}
{%- endmacro %}

{% macro lakehouse__date(year, month, day) -%}
  date '{{ modules.datetime.date(year, month, day) }}'
{%- endmacro %}

{% macro lakehouse__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro lakehouse__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  array_to_string(list({{ measure }} {{ order_by_clause or "" }})[1:{{ limit_num or "" }}], {{ delimiter_text }})
{%- endmacro %}
