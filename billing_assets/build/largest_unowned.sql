select vendor, account_id, service, resource_id, sum(cost_usd) as unowned_usd
from billing_attrib.int_cost_daily
where is_unattributed and charge_type != 'credit' and ({window})
group by vendor, account_id, service, resource_id
having sum(cost_usd) >= 0.005
order by unowned_usd desc, vendor, account_id, service, resource_id nulls last
limit 5
