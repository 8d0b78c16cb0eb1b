unit_tests:
  - name: gcp_usd_is_the_net_cost_divided_by_the_rate
    model: int_gcp_cost
    given:
      - input: ref('stg_gcp_billing')
        rows:
          - {sku: rated, cost: 70, credit_amount: -10, units_per_usd: 1.5}
          - {sku: unrated, cost: 70, credit_amount: 0, units_per_usd: 0}
    expect:
      rows:
        - {sku: rated, cost_net: 60, vendor_cost_usd: 40}
        - {sku: unrated, cost_net: 70, vendor_cost_usd: null}
