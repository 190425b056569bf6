{% materialization incremental, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% set strategy = config.get("incremental_strategy") or "delete+insert" %}
  {% set strategy_sql = adapter.get_incremental_strategy_macro(context, strategy) %}
  {% set key = config.get("unique_key") or [] %}
  {% set keys = [key] if key is string else key %}
  {% set query = lakehouse_with_distinct_keys(sql, keys) if keys and strategy == "merge" else sql %}
  {% call lakehouse_build(relation) %}
    {% if is_incremental() %}
      {# These write with one statement, so they take their rows straight from the query. #}
      {% set direct = strategy in ("append", "merge") or (strategy == "delete+insert" and not keys) %}
      {% set write = lakehouse_increment(relation, lakehouse_contracted(query), strategy_sql, direct) %}
    {% else %}
      {% set write = get_create_table_as_sql(false, relation, query) %}
    {% endif %}
    {% call statement("main") %}{{ write }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{# Applies `on_schema_change`, and gives the strategy's SQL. #}
{% macro lakehouse_increment(relation, query, strategy_sql, direct) %}
  {% set on_schema_change = incremental_validate_on_schema_change(config.get("on_schema_change")) %}
  {% set staged = make_temp_relation(relation) %}
  {% if not direct or on_schema_change != "ignore" %}
    {% do run_query(get_create_table_as_sql(true, staged, query) ~ (" with no data" if direct else "")) %}
  {% elif config.get("sql_header") %}
    {% do run_query(config.get("sql_header")) %}
  {% endif %}
  {% set columns = lakehouse_follow_schema(on_schema_change, staged, relation) %}
  {{ return(strategy_sql({
    "target_relation": relation,
    "temp_relation": "(\n" ~ query ~ "\n)" if direct else staged,
    "unique_key": config.get("unique_key"),
    "dest_columns": columns,
    "incremental_predicates": config.get("predicates") or config.get("incremental_predicates"),
  })) }}
{% endmacro %}

{# Gives the columns to write. #}
{% macro lakehouse_follow_schema(on_schema_change, staged, relation) %}
  {% if on_schema_change == "ignore" %}{{ return(adapter.get_columns_in_relation(relation)) }}{% endif %}
  {% set changes = check_for_schema_changes(staged, relation) %}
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

{# The same rows, or an error. A first build is checked too, or the next would find two rows to update. #}
{% macro lakehouse_with_distinct_keys(query, keys) %}
  {% set problem = "The model's rows repeat their unique_key (" ~ keys | join(", ") ~ "). Nothing was written." %}
  select * from (
    {{ query }}
  )
  qualify case when count(*) over (partition by {{ keys | join(", ") }}) = 1 then true else error({{ lakehouse_text(problem) }}) end
{% endmacro %}
