-- One row per Railway charge. A cycle costs the larger of its plan fee and its usage, so usage is charged to
-- the services that ran, and the plan's row holds what is left of the fee. The invoice's row holds all else.
with billed as (
    select
        *,
        measurement not in ('PLAN_FEE', 'INVOICE') as is_usage,
        case measurement
            when 'PLAN_FEE' then greatest(priced_usd - cycle_usage_usd, 0)
            when 'INVOICE' then priced_usd - greatest(cycle_fee_usd, cycle_usage_usd)
            else priced_usd
        end as amount,
        coalesce(project_name, project_id) as project
    from {{ ref('stg_railway') }}
),

charges as (
    select
        'railway' as vendor,
        case measurement
            when 'PLAN_FEE' then 'Plan'
            when 'INVOICE' then 'Rest of invoice'
            when 'CPU_USAGE' then 'CPU'
            when 'MEMORY_USAGE_GB' then 'Memory'
            when 'DISK_USAGE_GB' then 'Volumes'
            when 'BACKUP_USAGE_GB' then 'Backups'
            when 'NETWORK_TX_GB' then 'Egress'
            else measurement
        end as service,
        {{ cast_as('null', 'text') }} as service_family,
        measurement as sku,
        {{ cast_as('null', 'text') }} as region,
        coalesce(project || '/' || coalesce(service_name, service_id), project) as resource_id,
        workspace_id as payer_account_id,
        workspace_id as account_id,
        usage_date as usage_start,
        case when is_usage then {{ add_days('usage_date', 1) }} end as usage_end,
        usage_date,
        {{ month_start('cycle_start') }} as billing_period,
        quantity as usage_amount,
        case measurement
            when 'PLAN_FEE' then 'cycle'
            when 'INVOICE' then 'cycle'
            when 'CPU_USAGE' then 'vCPU-minutes'
            when 'NETWORK_TX_GB' then 'GB'
            else 'GB-minutes'
        end as usage_unit,
        case measurement when 'PLAN_FEE' then 'purchase' when 'INVOICE' then 'adjustment' else 'usage' end
            as charge_type,
        case when is_usage then 'on_demand' end as pricing_model,
        'USD' as currency,
        amount as cost_list,
        amount as cost_unblended,
        0 as credits,
        amount as cost_net,
        amount as cost_amortized,
        {{ json_object_text({
            'account_id': 'workspace_id',
            'project': 'project',
            'project_id': 'project_id',
            'service_id': 'service_id',
        }) }} as labels,
        case
            when environment_name is not null then {{ json_object_text({'environment': 'environment_name'}) }}
        end as tags_flat,
        {{ origin() }}
    from billed
)

select {{ line_item_columns() }}
from charges
