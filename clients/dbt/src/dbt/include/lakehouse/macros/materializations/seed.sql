{% materialization seed, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% set seed = load_agate_table() %}
  {% do store_result("agate_table", response="OK", agate_table=seed) %}
  {% do lakehouse_check_delimiter(seed.column_names) %}
  {% set rows %}
    select
    {% for name in seed.column_names %}
      {% set type = config.get("column_types", {}).get(name) or adapter.convert_type(seed, loop.index0) %}
      unnest(?::varchar[])::{{ api.Column.translate_type(type) }} as {{ adapter.quote(name) }}{{ "," if not loop.last }}
    {% endfor %}
  {% endset %}
  {% call lakehouse_build(relation) %}
    {% if adapter.is_raw(relation) %}
      {% do lakehouse_seed_raw(relation, rows, seed) %}
    {% else %}
      {% do lakehouse_seed_table(relation, rows, seed) %}
    {% endif %}
    {% set count = seed.rows | length %}
    {% call noop_statement("main", "OK " ~ count, "OK", count) %}{{ rows }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}

{# Each column of a batch travels as one parameter of `rows`, a list of text. #}
{% macro lakehouse_seed_table(relation, rows, seed) %}
  {% set create = "create " ~ ("or replace" if relation.schema else "temporary") ~ " table " ~ relation ~ " as" %}
  {% for batch in adapter.seed_batches(seed) %}
    {% do adapter.add_query((create if loop.first else "insert into " ~ relation) ~ rows, bindings=batch) %}
  {% endfor %}
{% endmacro %}

{# Only loads write to raw, and they are part of no transaction. A temporary table gives the values their types. #}
{% macro lakehouse_seed_raw(relation, rows, seed) %}
  {% set staged = make_temp_relation(relation) %}
  {% do lakehouse_seed_table(staged, rows, seed) %}
  {% do adapter.commit() %}
  {% if should_full_refresh() and load_cached_relation(relation) %}
    {% do adapter.drop_relation(relation) %}
  {% endif %}
  {% do adapter.load_seed_into_raw(staged, relation, load_cached_relation(relation) is not none) %}
  {% do adapter.begin() %}
{% endmacro %}

{# dbt reads a file that has another delimiter as one column, named by the whole header. #}
{% macro lakehouse_check_delimiter(names) %}
  {% set sign = modules.re.search("[,;|\t]", names[0]) if names | length == 1 %}
  {% if sign and not config.get("quote_columns") %}
    {% do exceptions.raise_compiler_error(
      "The seed has one column, named " ~ tojson(names[0]) ~ ". Set its `delimiter` to " ~ tojson(sign[0]) ~ ", or `quote_columns` to true if that is its name."
    ) %}
  {% endif %}
{% endmacro %}
