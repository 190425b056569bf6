# The lake holds SQLMesh's state too, as a warehouse does by default.
gateways:
  lake:
    connection:
      type: postgres
      host: 127.0.0.1
      port: "{{ env_var('LAKE_PORT') }}"
      user: "{{ env_var('LAKE_USER') }}"
      password: "{{ env_var('LAKE_TOKEN') }}"
      database: lake
model_defaults:
  dialect: postgres
  start: 2025-01-01
disable_anonymized_analytics: true
