# The lake's address and the token come from LAKEHOUSE_URL and LAKEHOUSE_TOKEN.
shop:
  target: lake
  outputs:
    lake: { type: lakehouse, project: shop, schema: marts }
