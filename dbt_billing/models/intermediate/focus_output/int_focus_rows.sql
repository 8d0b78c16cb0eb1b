{{ config(materialized='ephemeral') }}

-- The lines of the fact, cut into the rows that FOCUS wants for commitments. Billed and amortized totals stay the same.
{% set billed = ['cost_net', 'cost_usd', 'cost_unblended', 'credits'] %}
{% set amortized = ['cost_amortized', 'cost_amortized_usd'] %}
{% set account_day = 'partition by usage_date, vendor, payer_account_id, account_id, billing_period, currency' %}

-- AWS bills usage under a savings plan at its on-demand price, and takes that back on a negation line.
{% set coded_lines %}
    select
        *,
        case
            when line_type = 'savingsplannegation' then 'negation'
            when charge_type = 'purchase' and commitment_status is not null then 'fee'
            when charge_type != 'usage' then 'charge'
            when commitment_status is not null then commitment_status
            -- Without amortized data, covered usage has no status, and no share of the commitment's cost.
            when line_type in ('savingsplancoveredusage', 'discountedusage') then 'used'
            when commitment_id is not null and cost_net = 0 and cost_amortized = 0 then 'used'
            else 'charge'
        end as line_kind
    from (
        select
            *,
            case when vendor = 'aws' then lower({{ json_member('labels', 'line_item_type') }}) end as line_type
        from {{ ref('int_passed_lines') }}
    ) as typed
{% endset %}

-- A commitment's periodic fee is a purchase. What was left unused of it is a second row, of usage.
with parts as (
    select
        lines.*,
        {%- for name in billed + amortized %}
            0 as rest_of_{{ name }},
        {%- endfor %}
        case when part.is_second then 'unused' else lines.line_kind end as row_kind
    from ({{ coded_lines }}) as lines
    cross join ({{ numbers('is_second', ['false', 'true']) }}) as part
    where lines.line_kind != 'negation' and (not part.is_second or (lines.line_kind = 'fee' and cost_amortized != 0))
),

charges as (
    select
        * replace (
            {%- for name in billed %}
                case when row_kind in ('charge', 'fee') then {{ name }} else 0 end as {{ name }},
            {%- endfor %}
            {%- for name in amortized %}
                case
                    when row_kind = 'fee' or (row_kind = 'used' and commitment_status is null) then 0 else {{ name }}
                end as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        )
    from parts
),

-- What was taken off above cancels out within an account's day. Where it does not, one row holds the rest.
taken_off as (
    select
        *,
        {%- for name in billed %}
            sum({{ name }}) over ({{ account_day }}) as rest_of_{{ name }},
        {%- endfor %}
        {%- for name in amortized %}
            sum(case when commitment_status is null then {{ name }} else 0 end) over ({{ account_day }})
                as rest_of_{{ name }},
        {%- endfor %}
        'remainder' as row_kind
    from ({{ coded_lines }}) as lines
    where line_kind in ('used', 'unused', 'negation')
    qualify row_number() over ({{ account_day }} order by cost_net desc, source_file asc, source_row asc) = 1
),

remainders as (
    select
        * replace (
            {%- for name in billed + amortized %}
                rest_of_{{ name }} as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        )
    from taken_off
)

select * from charges  -- noqa: AM04
union all
select * from remainders
where {{ (billed + amortized) | join(' != 0 or ') }} != 0
