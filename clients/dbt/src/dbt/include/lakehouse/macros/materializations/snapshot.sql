{# dbt's own stages the rows in a temporary table, which the lake doesn't have. #}
{% materialization snapshot, adapter="lakehouse" %}
  {% do exceptions.raise_compiler_error("The lake runs no dbt snapshots. Keep the versions of a row in an incremental model.") %}
{% endmaterialization %}
