select region, manager, order_date, count(*) as order_count, sum(amount) as revenue
from {{ ref("stg_shop__orders") }}
left join {{ ref("managers") }} using (region)
where status = 'paid'
group by all
