{# A model's schema is its layer. dbt would put the target's schema before it. #}
{% macro generate_schema_name(layer, node) -%}
  {{ layer or target.schema }}
{%- endmacro %}
