{# Each column travels as one parameter, a list of text, so a seed of any length is one statement. #}
{% materialization seed, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% set seed = load_agate_table() %}
  {% do store_result("agate_table", response="OK", agate_table=seed) %}
  {% set write %}
    create or replace table {{ relation.render() }} as select
    {% for name in seed.column_names %}
      {% set type = config.get("column_types", {}).get(name) or adapter.convert_type(seed, loop.index0) %}
      unnest(?::varchar[])::{{ type }} as {{ adapter.quote(name) }}{{ "," if not loop.last }}
    {% endfor %}
  {% endset %}
  {% call lakehouse_build(relation) %}
    {% do adapter.add_query(write, bindings=adapter.columns_as_text(seed)) %}
    {% set count = seed.rows | length %}
    {% call noop_statement("main", "OK " ~ count, "OK", count) %}{{ write }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}
