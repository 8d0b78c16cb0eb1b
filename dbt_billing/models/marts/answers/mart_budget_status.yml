models:
  - name: mart_budget_status
    description: >-
      One row per budget and month with data. A budget counts net cost before splits.
    columns:
      - {name: budget_id, data_type: text, description: "The budget's name in budgets.csv."}
      - {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - {name: budget_usd, data_type: decimal, description: "The amount of that month's row, else of the row for every month."}
      - {name: actual_usd, data_type: decimal, description: "The month so far, without charges that are scheduled for later days."}
      - {name: forecast_usd, data_type: decimal, description: "The month so far, plus its scheduled charges, plus each vendor's remaining days at its recent rate of usage. In a closed month, the actual."}
      - {name: status, data_type: text, description: "`over` if the actual passes the budget, `at_risk` if only the forecast does, else `ok`."}
