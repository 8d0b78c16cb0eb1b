-- Deliveries of this load that share first place and say different things.
select list(delivery order by delivery) as deliveries, usage_date
from ranked
inner join deliveries using (delivery)
where ranked.place = 1 and ranked.is_own_lane and deliveries.sequence = $sequence
group by ranked.raw_table, ranked.scope, ranked.usage_date, ranked.lane
having count(distinct coalesce(ranked.content, 0)) > 1
order by usage_date, deliveries
limit 1
