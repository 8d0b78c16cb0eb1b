{{ replace_window(cluster_by=['vendor', 'service', 'resource_id']) }}

{% set grain = 'usage_date, vendor, org_unit_id, account_id, service, resource_id, env, app, '
    ~ dimension_columns() ~ 'currency' %}

select
    {{ grain }},
    {{ cast_as('sum(line_count)', 'integer') }} as line_count,
    {{ sum_money() }}
from {{ ref('int_cost_daily') }}
where {{ partition_filter() }}
group by {{ grain }}
{{ in_order_of_days() }}
