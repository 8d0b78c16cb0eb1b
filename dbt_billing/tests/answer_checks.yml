data_tests:
  - name: assert_budgets_are_kept
    description: No budget is passed, by the month so far or by its forecast.
    config:
      severity: warn
      meta:
        title: Budget
        newest_first: true
        dagster: {ref: {name: mart_budget_status}}
        messages:
          over: "Budget {subject}, {detail}: over, with {actual} USD spent of {expected}."
          at_risk: "Budget {subject}, {detail}: at risk, with {actual} USD forecast of {expected}."

  - name: assert_invoices_tie_out
    description: Each invoice is within 0.01 of the cost of its payer, billing period and currency.
    config:
      severity: warn
      meta:
        title: Invoice
        dagster: {ref: {name: mart_invoice_reconciliation}}
        messages:
          mismatch: "{vendor}, payer {subject}: the invoice says {expected} {detail}, the charges add up to {actual}."
          no_data: >-
            {vendor}, payer {subject}: the invoice says {expected} {detail}, and there are no such charges.
            Load that period, or correct the payer or currency in config/invoices.csv.

  - name: assert_usage_is_as_expected
    description: No service's usage is far from what its weekday and the days before suggest.
    config:
      severity: warn
      meta:
        title: Anomaly
        newest_first: true
        dagster: {ref: {name: mart_cost_anomalies}}
        day_by_day: true
        messages:
          spike: "{vendor}, {days}: {subject} rose to {actual} USD from an expected {expected}, led by {detail}."
          new: "{vendor}, {days}: {subject} is new spend of {actual} USD, led by {detail}."
          drop: "{vendor}, {days}: {subject} fell to {actual} USD from an expected {expected}, led by {detail}."

  - name: assert_splits_sum_to_whole
    description: Per day, vendor and env, the parts of each app's cost add up exactly to the whole.
    config:
      meta:
        title: Splits
        dagster: {ref: {name: fct_cost_allocated}}
        messages:
          parts_differ: >-
            {vendor}, from {detail}: the parts of {subject} add up to {actual:exact} USD, not {expected:exact}.
