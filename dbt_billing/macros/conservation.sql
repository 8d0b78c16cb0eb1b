{# Findings where two relations differ in rows or in any money column, per `period`, vendor and currency. #}
{% macro conservation_findings(before, after, step, period='usage_date') -%}
    {%- set measures = ['line_count'] + money_columns() -%}
    {%- set first_differing = {} -%}
    {%- for side in ['name', 'before', 'after'] -%}
        {%- set choice -%}
            case
                {%- for name in measures %}
                when {{ name }}_before is distinct from {{ name }}_after
                    then {{ "'" ~ name ~ "'" if side == 'name' else name ~ '_' ~ side }}
                {%- endfor %}
            end
        {%- endset -%}
        {%- do first_differing.update({side: choice}) -%}
    {%- endfor -%}
    select {{ finding(
        'not_conserved',
        usage_date='period_start',
        subject="'" ~ step ~ "'",
        detail=first_differing['name'],
        actual=first_differing['after'],
        expected=first_differing['before'],
        is_blocking='true',
    ) }}
    from ({{ totals_to_conserve(before, 'before', period) }}) as totals_before
    full join ({{ totals_to_conserve(after, 'after', period) }}) as totals_after using (period_start, vendor, currency)
    where {{ first_differing['name'] }} is not null
{%- endmacro %}


{% macro totals_to_conserve(relation, side, period) %}
    select
        {{ period }} as period_start,
        vendor,
        currency,
        {%- for name in money_columns() %}
        sum({{ name }}) as {{ name }}_{{ side }},
        {%- endfor %}
        sum(line_count) as line_count_{{ side }}
    from {{ relation }} as counted
    where {{ partition_filter(period, whole_months=period == 'usage_month') }}
    group by period_start, vendor, currency
{% endmacro %}
