unit_tests:
  - name: focus_effective_cost_takes_the_billed_rate_when_it_has_none
    model: int_focus_cost
    given:
      - input: ref('stg_focus_cost')
        rows:
          - {sku_id: billed, billed_cost: 8, billed_cost_usd: 10, effective_cost: 4}
          - {sku_id: covered, billed_cost: 0, billed_cost_usd: 0, effective_cost: 4}
    expect:
      rows:
        - {sku: billed, vendor_amortized_usd: 5}
        - {sku: covered, vendor_amortized_usd: null}
