-- One row per line of the winning reports, in dollars. The API counts in cents.
with lines as (
    {{ winning_rows('anthropic_cost_raw') }}
)

select
    starting_at,
    usage_date,
    workspace_id,
    api_key,
    model,
    description,
    cost_type,
    token_type,
    context_window,
    service_tier,
    currency,
    source_file,
    source_row,
    delivery_id,
    loaded_at,
    -- The API gives the default workspace no id, and the Console gives it this name.
    coalesce(workspace, workspace_id, 'Default') as workspace,
    coalesce({{ divide_money('amount_cents', '100') }}, cost_usd, 0) as amount
from lines
