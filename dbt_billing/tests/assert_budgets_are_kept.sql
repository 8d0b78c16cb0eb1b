{{ returns_findings() }}

-- Of all months, so that a run of other days leaves a warning standing.
{% for status, amount in [('over', 'actual_usd'), ('at_risk', 'forecast_usd')] %}
    select {{ finding(
        status, usage_date='null', vendor='null', subject='budget_id', detail=month_name('usage_month'),
        actual=amount, expected='budget_usd',
    ) }}
    from {{ ref('mart_budget_status') }}
    where status = '{{ status }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
