unit_tests:
  - name: azure_usd_follows_the_cost_that_it_belongs_to
    model: int_azure_cost
    given:
      - input: ref('stg_azure_cost')
        format: csv
        rows: |
          meter_name,dataset,charge_code,is_committed,period_is_amortized,cost,cost_in_usd
          covered,amortized,usage,true,true,8,10
          spread,actual,purchase,true,true,80,100
          not spread,actual,purchase,true,false,80,100
    expect:
      format: csv
      rows: |
        sku,cost_net,vendor_cost_usd,cost_amortized,vendor_amortized_usd
        covered,0,,8,10
        spread,80,100,0,
        not spread,80,100,80,100
