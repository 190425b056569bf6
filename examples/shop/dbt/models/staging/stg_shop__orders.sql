-- Raw keeps every version of an order.
select order_id, region, status, amount::decimal(18, 2) as amount, ordered_on::date as order_date
from {{ source("shop", "shop__orders") }}
qualify row_number() over (partition by order_id order by updated_at desc, _loaded_ts desc) = 1
