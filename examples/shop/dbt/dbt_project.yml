name: shop
profile: shop
flags:
  send_anonymous_usage_stats: false
models:
  shop:
    staging: { +schema: staging, +materialized: view }
    marts: { +materialized: table }
