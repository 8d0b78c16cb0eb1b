-- One row per line of the winning reports, in dollars. The API counts in cents.
with lines as (
    {{ winning_rows('anthropic_cost_raw') }}
),

-- The Console's `Claude Haiku 3.5` is the API's `claude-3-5-haiku-20241022`. Both become `claude-haiku-3-5`.
undated as (
    select
        *,
        {{ remove_matches("replace(replace(lower(model), ' ', '-'), '.', '-')", '-20[0-9]{2}-?[0-9]{2}-?[0-9]{2}$') }}
            as model_name
    from lines
)

select
    starting_at,
    usage_date,
    organization_id,
    workspace_id,
    api_key,
    description,
    cost_type,
    token_type,
    context_window,
    service_tier,
    currency,
    list_price_usd,
    source_file,
    source_row,
    delivery_id,
    loaded_at,
    case
        when {{ remove_matches('model_name', '^claude-[0-9][-0-9]*-[a-z]+$') }} = ''
            then
                'claude-' || {{ remove_matches('model_name', '^claude|[-0-9]') }}
                || '-' || {{ remove_matches('model_name', '^claude-|-[a-z]+$') }}
        else model_name
    end as model,
    -- The API gives the default workspace no id, and the Console gives it this name.
    coalesce(workspace, workspace_id, 'Default') as workspace,
    coalesce({{ divide_money('amount_cents', '100') }}, cost_usd, 0) as amount
from undated
