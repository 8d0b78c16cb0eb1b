-- The largest groups of lines that are alike in what they are and who owns them, by day, subject and file.
{% set described = [
    'vendor', 'account_id', 'service', 'sku', 'resource_id', 'env', 'env_source', 'app', 'app_source',
    'attributed_service', 'owner', 'org_unit_id', 'is_account_mapped', 'matched_rule_id',
] | join(', ') %}

with chosen as (
    select
        {{ described }},
        {{ as_json_text('tags_flat') }} as tags,
        usage_date,
        {{ cast_as('subject_key', 'text') }} as subject,
        source_file,
        any_value({{ as_json_text('labels') }}) as labels,
        min(source_row) as first_row,
        count(*) as line_count,
        sum(cost_usd) as cost_usd
    from {{ ref('fact_cost_attributed') }}
    where
        {{ partition_filter() }}
        {%- for name in ['resource_id', 'vendor', 'account_id', 'service', 'app', 'env'] %}
            and (@{{ name }} is null or {{ matches_pattern('lower(' ~ name ~ ')', 'lower(@' ~ name ~ ')') }})
        {%- endfor %}
    group by {{ described }}, tags, usage_date, subject, source_file
),

sized as (
    select
        *,
        sum(cost_usd) over (partition by {{ described }}, tags) as group_usd
    from chosen
),

ranked as (
    select
        *,
        dense_rank() over (order by abs(group_usd) desc, {{ described | replace(',', ' nulls last,') }} nulls last, tags)
            as place
    from sized
)

select
    *,
    max(place) over () as group_count,
    sum(cost_usd) over () as total_usd
from ranked
qualify place <= @most
