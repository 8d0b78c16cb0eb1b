unit_tests:
  - name: alibaba_net_is_less_coupons_whichever_amounts_are_given
    model: stg_alibaba_daily
    given:
      - input: source('billing_raw', 'winning_slices')
        rows:
          - {raw_table: alibaba_daily_raw, part_id: p, usage_date: 2026-03-01, scope: s}
      - input: source('billing_raw', 'alibaba_daily_raw')
        format: csv
        rows: |
          part_id,usage_date,scope,source_row,list_price,discount_amount,amount_after_discount,coupon_deduction,payable_amount
          p,2026-03-01,s,1,50,10,,3,
          p,2026-03-01,s,2,50,,40,3,
          p,2026-03-01,s,3,50,,,3,37
    expect:
      rows:
        - {source_row: 1, amount_after_discount: 40, net_amount: 37}
        - {source_row: 2, amount_after_discount: 40, net_amount: 37}
        - {source_row: 3, amount_after_discount: 40, net_amount: 37}
