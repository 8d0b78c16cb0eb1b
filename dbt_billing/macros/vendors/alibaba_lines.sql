{# The winning lines of an Alibaba raw table, with the amounts that their layout lacks worked out from the rest. #}
{% macro alibaba_lines(raw_table) -%}
    with lines as (
        {{ winning_rows(raw_table) }}
    ),

    amounts as (
        select
            *,
            coalesce(coupon_deduction, 0) as coupons,
            coalesce(
                payable_amount,
                list_price - discount_amount - coalesce(coupon_deduction, 0),
                coalesce(amount_after_discount, list_price) - coalesce(coupon_deduction, 0)
            ) as net_amount
        from lines
    )

    select
        usage_date,
        {{ month_start('coalesce(billing_month, billing_date)') }} as billing_period,
        coalesce(account_id, payer_account_id) as account_id,
        payer_account_id,
        product_code,
        billing_item,
        instance_id,
        region,
        line_type,
        usage_amount,
        usage_unit,
        pricing_currency as currency,
        list_price as list_amount,
        coalesce(amount_after_discount, net_amount + coupons) as amount_after_discount,
        coupons,
        net_amount,
        instance_tags,
        financial_unit,
        resource_group,
        source_file,
        source_row,
        delivery_id,
        loaded_at
    from amounts
{%- endmacro %}
