{{ returns_findings() }}

-- Of all days, since new data can raise or clear an anomaly on a day that its run does not build.
{% for kind in ['spike', 'new', 'drop'] %}
    select {{ finding(
        kind, subject="service || ' in account ' || account_id", detail="coalesce(resource_id, 'cost without a resource')",
        actual='actual_usd', expected='expected_usd',
    ) }}
    from {{ ref('mart_cost_anomalies') }}
    where kind = '{{ kind }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
