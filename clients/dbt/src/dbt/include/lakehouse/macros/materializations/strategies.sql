{# The incremental strategies that differ from dbt's own. #}

{% macro lakehouse__get_incremental_default_sql(arguments) %}
  {{ return(get_incremental_delete_insert_sql(arguments)) }}
{% endmacro %}

{# dbt's own MERGE never matches a NULL key, and so adds that row again at each run. #}
{% macro lakehouse__get_incremental_merge_sql(arguments) %}
  {% set key = arguments.unique_key %}
  {% if not key %}{{ return(get_incremental_append_sql(arguments)) }}{% endif %}
  {% set columns = arguments.dest_columns %}
  {% set updated = get_merge_update_columns(config.get("merge_update_columns"), config.get("merge_exclude_columns"), columns) %}
  {% set names = get_quoted_csv(columns | map(attribute="name")) %}
  merge into {{ arguments.target_relation }} as DBT_INTERNAL_DEST using {{ arguments.temp_relation }} as DBT_INTERNAL_SOURCE
  on {% for name in ([key] if key is string else key) %}
      {{ "and" if not loop.first }} DBT_INTERNAL_SOURCE.{{ name }} is not distinct from DBT_INTERNAL_DEST.{{ name }}
    {% endfor %}
    {% for predicate in arguments.incremental_predicates or [] %} and ({{ predicate }}){% endfor %}
  when matched then update set {% for name in updated %}{{ name }} = DBT_INTERNAL_SOURCE.{{ name }}{{ ", " if not loop.last }}{% endfor %}
  when not matched then insert ({{ names }}) values ({{ names }})
{% endmacro %}

{# A batch replaces the rows of its period. #}
{% macro lakehouse__get_incremental_microbatch_sql(arguments) %}
  delete from {{ arguments.target_relation }} as DBT_INTERNAL_DEST
  where {{ config.get("event_time") }} >= timestamptz '{{ model.batch.event_time_start }}'
    and {{ config.get("event_time") }} < timestamptz '{{ model.batch.event_time_end }}'
    {% for predicate in arguments.incremental_predicates or [] %} and ({{ predicate }}){% endfor %};
  {{ get_incremental_append_sql(arguments) }}
{% endmacro %}
