{#
  The transaction around a materialization's writes, which are the body of the call.

  dbt's own way is to fill a scratch table and swap it in. The lake replaces a table in place, so nothing is set on a
  scratch name or left under one.
#}
{% macro lakehouse_build(relation) %}
  {% do lakehouse_begin(relation) %}
  {% do caller() %}
  {% do apply_grants(relation, config.get("grants"), should_revoke=true) %}
  {% do lakehouse_finish(relation) %}
{% endmacro %}

{# Runs the hooks that come first, and drops a relation of another kind that has the name. #}
{% macro lakehouse_begin(relation) %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
  {% do adapter.begin() %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
  {% set existing = load_cached_relation(relation) %}
  {% if existing and existing.type != relation.type %}
    {% do adapter.drop_relation(existing) %}
  {% endif %}
{% endmacro %}

{% macro lakehouse_finish(relation) %}
  {% do persist_docs(relation, model) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
{% endmacro %}

{# dbt's own sends COMMIT before the hooks that run outside a transaction, where none is open. #}
{% macro run_hooks(hooks, inside_transaction=true) %}
  {% for hook in hooks if hook.transaction == inside_transaction %}
    {% call statement(auto_begin=inside_transaction) %}{{ render(hook.sql) }}{% endcall %}
  {% endfor %}
{% endmacro %}
