select vendor, env, app, sum(cost_usd) as cost_usd
from billing_attrib.int_attributed_totals
where {window}
group by vendor, env, app
order by vendor, env, app
