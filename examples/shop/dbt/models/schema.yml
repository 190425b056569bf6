sources:
  - name: shop
    schema: raw
    tables:
      - name: shop__orders

models:
  - name: stg_shop__orders
    columns:
      - name: order_id
        data_tests: [unique, not_null]
  - name: revenue
    columns:
      - name: manager
        data_tests: [not_null]
