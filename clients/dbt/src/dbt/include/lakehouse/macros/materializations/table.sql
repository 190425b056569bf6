{% materialization table, adapter="lakehouse" %}
  {% set relation = this.incorporate(type="table") %}
  {% call lakehouse_build(relation) %}
    {% call statement("main") %}{{ get_create_table_as_sql(false, relation, sql) }}{% endcall %}
  {% endcall %}
  {{ return({"relations": [relation]}) }}
{% endmaterialization %}
