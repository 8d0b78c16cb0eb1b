-- One row per winning FOCUS line, with vendor and ids as the vendor's own export has them.
with lines as (
    {{ winning_rows('focus_cost_raw') }}
),

-- Landing has already worked these out, to tell whether a native export holds the same account.
scopes as (
    select distinct
        scope,
        vendor,
        account_id,
        billing_period
    from {{ source('billing_raw', 'winning_slices') }}
    where raw_table = 'focus_cost_raw'
)

select
    scopes.vendor,
    scopes.account_id,
    scopes.billing_period,
    lines.sub_account_name,
    lines.charge_period_start,
    lines.charge_period_end,
    lines.usage_date,
    lines.service_name,
    lines.service_category,
    lines.sku_id,
    lines.region_id,
    lines.charge_category,
    lines.charge_description,
    lines.pricing_category,
    lines.commitment_discount_id,
    lines.commitment_discount_status,
    lines.consumed_quantity,
    lines.consumed_unit,
    lines.billing_currency,
    lines.billed_cost,
    lines.tags,
    lines.x_billing_profile_name as billing_profile_name,
    lines.x_invoice_section_name as invoice_section_name,
    lines.x_currency_conversion_rate as units_per_usd,
    lines.x_unblended_cost as unblended_cost,
    lines.x_credit_amount as credit_amount,
    lines.source_file,
    lines.source_row,
    lines.delivery_id,
    lines.loaded_at,
    case scopes.vendor
        when 'azure'
            then {{ remove_matches('lower(lines.billing_account_id)', '^.*/billingaccounts/|/billingprofiles/.*$') }}
        when 'gcp' then {{ remove_matches('lines.billing_account_id', '^billingAccounts/') }}
        else lines.billing_account_id
    end as payer_account_id,
    case when scopes.vendor = 'azure' then lower(lines.resource_id) else lines.resource_id end as resource_id,
    coalesce(lines.effective_cost, lines.billed_cost) as effective_cost,
    -- FOCUS allows no empty ListCost, so focus_cost fills the gaps and says where.
    case when lines.x_list_cost_source = 'estimate' then null else lines.list_cost end as list_cost,
    {{ stated_usd('lines.billed_cost', 'lines.x_billed_cost_in_usd') }} as billed_cost_usd,
    {{ stated_usd('lines.effective_cost', 'lines.x_effective_cost_in_usd') }} as effective_cost_usd,
    {{ stated_usd('lines.list_cost', 'lines.x_list_cost_in_usd') }} as list_cost_usd
from lines
inner join scopes on lines.scope = scopes.scope
