{{ config(materialized='view') }}

-- One row per charge, as FOCUS 1.0, which fixes the case of the column names.
-- noqa: disable=CP02
with lines as (
    select
        *,
        case vendor
            when 'aws' then 'AWS'
            when 'azure' then 'Microsoft'
            when 'gcp' then 'Google Cloud'
            when 'alibaba' then 'Alibaba Cloud'
            else vendor
        end as provider,
        -- FOCUS lets usage name a commitment only together with its status.
        case
            when commitment_status is not null then coalesce(commitment_id, 'unknown')
            when charge_type = 'purchase' then commitment_id
        end as discount_id,
        -- A line that came as FOCUS has its vendor's category as its family.
        case
            when
                service_category = 'Other' and service_family in (
                    'AI and Machine Learning', 'Analytics', 'Business Applications', 'Compute', 'Databases',
                    'Developer Tools', 'Identity', 'Integration', 'Internet of Things', 'Management and Governance',
                    'Media', 'Migration', 'Mobile', 'Multicloud', 'Networking', 'Security', 'Storage', 'Web'
                )
                then service_family
            else service_category
        end as category
    from {{ ref('int_passed_lines') }}
)

select
    cost_net as BilledCost,
    payer_account_id as BillingAccountId,
    {{ cast_as('null', 'text') }} as BillingAccountName,
    currency as BillingCurrency,
    {{ cast_as('billing_period', 'timestamp') }} as BillingPeriodStart,
    {{ cast_as(month_start(add_days('billing_period', 31)), 'timestamp') }} as BillingPeriodEnd,
    upper(substr(charge_type, 1, 1)) || substr(charge_type, 2) as ChargeCategory,
    case when charge_type = 'adjustment' and billing_period > usage_month then 'Correction' end as ChargeClass,
    coalesce(sku, service) as ChargeDescription,
    case
        when charge_type = 'usage' then 'Usage-Based'
        when commitment_status is not null then 'Recurring'
        else 'One-Time'
    end as ChargeFrequency,
    usage_start as ChargePeriodStart,
    coalesce(usage_end, {{ cast_as(add_days('usage_date', 1), 'timestamp') }}) as ChargePeriodEnd,
    discount_id as CommitmentDiscountId,
    case commitment_status when 'used' then 'Used' when 'unused' then 'Unused' end as CommitmentDiscountStatus,
    case when charge_type = 'usage' then usage_amount end as ConsumedQuantity,
    case when charge_type = 'usage' then usage_unit end as ConsumedUnit,
    case when commitment_status = 'used' then coalesce(cost_list, cost_amortized) else cost_unblended end
        as ContractedCost,
    cost_amortized as EffectiveCost,
    provider as InvoiceIssuerName,
    coalesce(cost_list, case when commitment_status = 'used' then cost_amortized else cost_unblended end) as ListCost,
    case
        when charge_type = 'tax' then null
        when pricing_model = 'committed' then 'Committed'
        when pricing_model = 'spot' then 'Dynamic'
        when pricing_model = 'on_demand' then 'Standard'
        when charge_type in ('usage', 'purchase') then 'Other'
    end as PricingCategory,
    case when charge_type != 'tax' then usage_amount end as PricingQuantity,
    case when charge_type != 'tax' then usage_unit end as PricingUnit,
    provider as ProviderName,
    provider as PublisherName,
    region as RegionId,
    region as RegionName,
    resource_id as ResourceId,
    category as ServiceCategory,
    service as ServiceName,
    case when charge_type != 'tax' then sku end as SkuId,
    account_id as SubAccountId,
    nullif({{ as_json_text('tags_flat') }}, '{}') as Tags,
    env as x_Env,
    app as x_App,
    attributed_service as x_AttributedService,
    org_unit_id as x_OrgUnitId,
    owner as x_Owner,
    account_type as x_AccountType,
    matched_rule_id as x_MatchedRuleId,
    env_source as x_EnvSource,
    app_source as x_AppSource,
    ucm_service as x_UcmService,
    vendor as x_Vendor,
    usage_date as x_UsageDate,
    cost_unblended as x_UnblendedCost,
    credits as x_CreditAmount,
    case when cost_list is null then 'estimate' else 'vendor' end as x_ListCostSource,
    cost_usd as x_BilledCostInUsd,
    cost_amortized_usd as x_EffectiveCostInUsd,
    cost_list_usd as x_ListCostInUsd
from lines
