{#
  What surrounds each materialization's one write, which is the body of the call.

  dbt's own way is to fill a scratch table and swap it in. Whoever may read the schema could read that table without
  the model's policy, and would find no model at all in the middle of the swap.
#}
{% macro lakehouse_build(relation) %}
  {% if config.get("grants") %}
    {% do exceptions.raise_compiler_error("The lake takes no `grants` from dbt. Use `lakehouse grant`: its grants outlast every rebuild.") %}
  {% endif %}
  {% do lakehouse_run_hooks(pre_hooks) %}
  {% set existing = load_cached_relation(relation) %}
  {% if existing and existing.type != relation.type %}
    {% do adapter.drop_relation(existing) %}
  {% endif %}
  {% do caller() %}
  {% do persist_docs(relation, model) %}
  {% do lakehouse_run_hooks(post_hooks) %}
{% endmacro %}

{# dbt's `run_hooks` would send COMMIT. #}
{% macro lakehouse_run_hooks(hooks) %}
  {% for hook in hooks %}
    {% set sql = render(hook.sql) | trim %}
    {% if sql %}
      {% call statement() %}{{ sql }}{% endcall %}
    {% endif %}
  {% endfor %}
{% endmacro %}
