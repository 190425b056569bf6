{% materialization view, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="view") %}
  {% call lakehouse_build(relation) %}
    {% call statement("main") %}{{ get_create_view_as_sql(relation, sql) }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}
