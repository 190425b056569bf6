{% materialization incremental, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% set strategy = config.get("incremental_strategy") or ("merge" if config.get("unique_key") else "append") %}
  {% if strategy not in adapter.valid_incremental_strategies() %}
    {% do exceptions.raise_compiler_error("The lake has no incremental strategy '" ~ strategy ~ "'. Use append or merge.") %}
  {% endif %}
  {% call lakehouse_build(relation) %}
    {% set write = lakehouse_increment(relation, strategy) if is_incremental() else get_create_table_as_sql(false, relation, sql) %}
    {% call statement("main") %}{{ write }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{# The statement that writes the model's rows straight into its table. #}
{% macro lakehouse_increment(relation, strategy) %}
  {% set rows = "(\n" ~ lakehouse_contracted(sql) ~ "\n)" %}
  {% set columns = lakehouse_follow_schema(relation) or adapter.get_columns_in_relation(relation) %}
  {% if strategy == "append" %}
    {{ return(get_insert_into_sql(relation, rows, columns)) }}
  {% endif %}
  {% set predicates = config.get("predicates") or config.get("incremental_predicates") %}
  {{ return(get_merge_sql(relation, rows, config.get("unique_key"), columns, predicates)) }}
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
