{# Every materialization calls this in its transaction, a package's too. So masks, filters and tags are set here as well. #}
{% macro lakehouse__apply_grants(relation, grant_config, should_revoke) %}
  {% for clause in adapter.protection_clauses(relation, model) %}
    {% call statement() %}alter {{ lakehouse_kind(relation) }} {{ relation.render() }} {{ clause }}{% endcall %}
  {% endfor %}
  {% if grant_config %}
    {% do lakehouse_follow_grants(relation, grant_config) %}
  {% endif %}
{% endmacro %}

{# A writer's `select` can't be revoked alone. So whoever loses a grant loses all, and gets back what is still listed. #}
{% macro lakehouse_follow_grants(relation, grant_config) %}
  {% set wanted = lakehouse_wanted_grants(grant_config) %}
  {% set present = lakehouse_present_grants(relation) %}
  {% set losers = diff_of_two_dicts(present, wanted).values() | sum(start=[]) | unique | list %}
  {% set kept = diff_of_two_dicts(present, {"select": losers, "write": losers}) %}
  {% do call_dcl_statements(
    get_dcl_statement_list(relation, {"all": losers}, get_revoke_sql)
    + get_dcl_statement_list(relation, diff_of_two_dicts(wanted, kept), get_grant_sql)
  ) %}
{% endmacro %}

{# `all` is the lake's `write`, and so are the four privileges that make it up, if one grantee has them all. #}
{% macro lakehouse_wanted_grants(grant_config) %}
  {% set listed = {} %}
  {% for privilege, grantees in grant_config.items() %}
    {% set name = "write" if privilege | lower == "all" else privilege | lower %}
    {% do listed.update({name: listed.get(name, []) + grantees}) %}
  {% endfor %}
  {% set writers = listed.get("select", []) | select("in", listed.get("insert", [])) | select("in", listed.get("update", []))
    | select("in", listed.get("delete", [])) | list %}
  {% set wanted = diff_of_two_dicts(listed, {"select": writers, "insert": writers, "update": writers, "delete": writers}) %}
  {% do wanted.update({"write": wanted.get("write", []) + writers}) %}
  {{ return(wanted) }}
{% endmacro %}

{# Grants belong to the name, so even a new table may have some. A materialized view may have no table to ask about yet. #}
{% macro lakehouse_present_grants(relation) %}
  {% set listed = run_query("show grants" if relation.is_materialized_view else get_show_grant_sql(relation)) %}
  {% set name = (relation.schema ~ "." ~ relation.identifier) | lower %}
  {{ return(adapter.standardize_grants_dict(listed.rows | selectattr("object", "equalto", name))) }}
{% endmacro %}

{% macro lakehouse__get_grant_sql(relation, privilege, grantees) -%}
  grant {{ privilege }} on {{ relation.render() }} to {% for name in grantees %}{{ adapter.quote(name) }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}
