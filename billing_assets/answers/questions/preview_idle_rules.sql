-- The rules that match no line on any day on which they are in effect.
with subject_days as (
    select distinct
        usage_date,
        subject_key
    from {{ ref('fact_cost_line_items') }}
    where {{ partition_filter() }}
),

used as (
    select distinct rules.rule_rank
    from subject_days
    inner join {{ ref('int_rule_matches') }} as matches on subject_days.subject_key = matches.subject_key
    inner join {{ ref('dim_cost_allocation_rules') }} as rules on matches.rule_rank = rules.rule_rank
    where {{ in_effect('rules', 'subject_days.usage_date') }}
)

select rules.*
from {{ ref('dim_cost_allocation_rules') }} as rules
left join used on rules.rule_rank = used.rule_rank
where used.rule_rank is null
