models:
  - name: mart_unit_cost
    description: >-
      One row per month, app and metric of business_metrics.csv.
    columns:
      - {name: usage_month, data_type: date, description: '{{ doc("usage_month") }}'}
      - {name: app, data_type: text, description: '{{ doc("app") }}'}
      - {name: metric, data_type: text, description: "What is counted."}
      - {name: quantity, data_type: decimal, description: "The total from `first_date` to `last_date`."}
      - {name: cost_usd, data_type: decimal, description: "The app's net cost after splits on those days; null in a month without cost data."}
      - {name: unit_cost_usd, data_type: decimal, description: "The cost over the quantity; null if that is 0."}
      - {name: first_date, data_type: date, description: "The first day counted: the month's, or a later one on which a daily metric begins."}
      - {name: last_date, data_type: date, description: "The last day counted: the month's, or an earlier one on which a daily metric or the bills end."}
