{{ returns_findings() }}

-- Every invoice on every run: one is entered after its month has closed, and stays wrong until somebody acts.
{% for status in ['mismatch', 'no_data'] %}
    select {{ finding(
        status, usage_date='null', subject="payer_account_id || ', ' || " ~ month_name('billing_period'),
        detail='currency', actual='computed_amount', expected='invoice_amount',
    ) }}
    from {{ ref('mart_invoice_reconciliation') }}
    where status = '{{ status }}'
    {{ 'union all' if not loop.last }}
{% endfor %}
