{{ config(materialized='ephemeral') }}

-- The charges of this run's closed months, as they were closed and as they are now. A present row has the closed_row
-- of the charge that it was, or none if it is new.
{% set closes = source('billing_raw', 'closed_months') %}
{% set item, payer = item_columns() | join(', '), payer_columns() | join(', ') %}
{% set described = (['usage_month', item, 'tags_flat', payer, 'matched_rule_id'] + charge_amounts()) | join(', ') %}

with closed as (
    select * from {{ source('billing_raw', 'closed_charges') }}
    where {{ prune_to_closed_months('usage_month', closes) }}
),

present_days as (
    select
        closes.usage_month,
        charges.subject_key,
        {%- for name in ['matched_rule_id'] + charge_amounts() %}
            charges.{{ name }},
        {%- endfor %}
        {{ payer_as_closed('charges', 'closes') }},
        charges.day_bits
    from {{ ref('int_passed_charges') }} as charges
    inner join {{ closes }} as closes on {{ month_start('charges.usage_date') }} = closes.usage_month
    where {{ prune_to_closed_months('charges.usage_date', closes) }}
),

-- Most charges have the very text that they had, and so the same key, of which a close keeps the start.
present_sums as (
    select
        present_days.usage_month,
        present_days.subject_key,
        closed.closed_row,
        {%- for name in payer_columns() + ['matched_rule_id'] %}
            present_days.{{ name }},
        {%- endfor %}
        {%- for name in charge_amounts() %}
            sum(present_days.{{ name }}) as {{ name }},
        {%- endfor %}
        bit_or(present_days.day_bits) as day_bits
    from present_days
    left join closed
        on
            present_days.usage_month = closed.usage_month
            and substr({{ cast_as('present_days.subject_key', 'text') }}, 1, 18) = closed.subject_key
            and (present_days.day_bits & closed.day_bits) != 0
    group by
        {%- for name in payer_columns() + ['matched_rule_id'] %}
            present_days.{{ name }},
        {%- endfor %}
        present_days.usage_month, present_days.subject_key, closed.closed_row
),

subjects as (
    select distinct
        {{ item }},
        tags_flat,
        subject_key
    from {{ ref('int_passed_subjects') }}
    where {{ prune_to_closed_months('usage_date', closes) }}
),

present as (
    select *  -- noqa: AM04
    from present_sums
    inner join subjects using (subject_key)
),

both_sides as (
    {%- for side in ['closed', 'present'] %}
        select
            {{ 'true' if side == 'closed' else 'false' }} as is_closed,
            {{ described }},
            closed_row,
            day_bits
        from {{ side }}
        {{ 'union all' if not loop.last }}
    {%- endfor %}
),

-- The days on which a closed row has no successor, or a present row no predecessor.
matched_0 as (
    select
        *,
        case
            when closed_row is null then day_bits
            when not is_closed then 0
            else sum(case when is_closed then day_bits else -day_bits end) over (partition by usage_month, closed_row)
        end as unmatched_bits
    from both_sides
),

-- A key changes when the vendor retags a charge, and all may change with a release or the warehouse. So what is left
-- of an item is matched by what else it has in common, the surest signs first.
{% set signs = [
    'tags_flat, ' ~ payer, 'tags_flat, unmatched_bits', 'cost_net, unmatched_bits', payer, 'unmatched_bits',
] %}
{% for sign in signs %}
    matched_{{ loop.index }} as (
        select
            is_closed,
            {{ described }},
            coalesce(closed_row, min(case when is_closed and unmatched_bits != 0 then closed_row end) over alike)
                as closed_row,
            case
                when
                    count(case when is_closed and unmatched_bits != 0 then 1 end) over alike > 0
                    and count(case when closed_row is null then 1 end) over alike > 0
                    then 0
                else unmatched_bits
            end as unmatched_bits
        from matched_{{ loop.index0 }}
        window alike as (partition by usage_month, {{ item }}, {{ sign }})
    ),
{% endfor %}

matched as (
    select * from matched_{{ signs | length }}
)

select * from matched
