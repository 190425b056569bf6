{% materialization incremental, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% set strategy = config.get("incremental_strategy") or ("merge" if config.get("unique_key") else "append") %}
  {% if strategy not in adapter.valid_incremental_strategies() %}
    {% do exceptions.raise_compiler_error("The lake has no incremental strategy '" ~ strategy ~ "'. Use append or merge.") %}
  {% endif %}
  {% call lakehouse_build(relation) %}
    {% set keys = lakehouse_unique_key() if strategy == "merge" else [] %}
    {% set rows = lakehouse_with_distinct_keys(sql, keys) if keys else sql %}
    {% set write = lakehouse_increment(relation, strategy, rows, keys) if is_incremental() else get_create_table_as_sql(false, relation, rows) %}
    {% call statement("main") %}{{ write }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{# The statement that writes the model's rows straight into its table. #}
{% macro lakehouse_increment(relation, strategy, query, keys) %}
  {% set rows = "(\n" ~ lakehouse_contracted(query) ~ "\n)" %}
  {% set columns = lakehouse_follow_schema(relation) or adapter.get_columns_in_relation(relation) %}
  {% if strategy == "append" or not keys %}
    {{ return(get_insert_into_sql(relation, rows, columns)) }}
  {% endif %}
  {{ return(lakehouse_merge(relation, rows, keys, columns)) }}
{% endmacro %}

{% macro lakehouse_unique_key() %}
  {% set key = config.get("unique_key") or [] %}
  {{ return([key] if key is string else key) }}
{% endmacro %}

{# The same rows, or an error. A first build is checked too, or the next would find two rows to update. #}
{% macro lakehouse_with_distinct_keys(query, keys) %}
  {% set problem = "The model's rows repeat their unique_key (" ~ keys | join(", ") ~ "). Nothing was written." %}
  select * from (
    {{ query }}
  )
  qualify case when count(*) over (partition by {{ keys | join(", ") }}) = 1 then true else error({{ lakehouse_text(problem) }}) end
{% endmacro %}

{# dbt's own MERGE never matches a NULL key, and so adds that row again at each run. #}
{% macro lakehouse_merge(relation, rows, keys, columns) %}
  {% set predicates = config.get("predicates") or config.get("incremental_predicates") or [] %}
  {% set updated = get_merge_update_columns(config.get("merge_update_columns"), config.get("merge_exclude_columns"), columns) %}
  {% set names = get_quoted_csv(columns | map(attribute="name")) %}
  {{ config.get("sql_header") or "" }}
  merge into {{ relation }} as DBT_INTERNAL_DEST using {{ rows }} as DBT_INTERNAL_SOURCE
  on {% for key in keys %}{{ " and " if not loop.first }}DBT_INTERNAL_SOURCE.{{ key }} is not distinct from DBT_INTERNAL_DEST.{{ key }}{% endfor %}
    {% for predicate in predicates %} and ({{ predicate }}){% endfor %}
  when matched then update set {% for name in updated %}{{ name }} = DBT_INTERNAL_SOURCE.{{ name }}{{ ", " if not loop.last }}{% endfor %}
  when not matched then insert ({{ names }}) values ({{ names }})
{% endmacro %}

{# Applies `on_schema_change`, and gives the model's columns if it looked at them. #}
{% macro lakehouse_follow_schema(relation) %}
  {% set on_schema_change = incremental_validate_on_schema_change(config.get("on_schema_change")) %}
  {% if on_schema_change == "ignore" %}{{ return([]) }}{% endif %}
  {% set shape = make_temp_relation(relation) %}
  {% do run_query(get_create_table_as_sql(true, shape, sql)) %}
  {% set changes = check_for_schema_changes(shape, relation) %}
  {% do adapter.drop_relation(shape) %}
  {% if changes.schema_changed and on_schema_change == "fail" %}
    {% set names = (changes.source_not_in_target + changes.target_not_in_source) | map(attribute="name") | list
      + changes.new_target_types | map(attribute="column_name") | list %}
    {% do exceptions.raise_compiler_error(
      "The model and its table differ in the columns " ~ names | join(", ") ~ ". Run with --full-refresh, or change on_schema_change."
    ) %}
  {% elif changes.schema_changed %}
    {% do sync_column_schemas(on_schema_change, relation, changes) %}
  {% endif %}
  {{ return(changes.source_columns) }}
{% endmacro %}
