models:
  - name: mart_vendor_days
    description: >-
      One row per vendor and day that has data. A day without a row is missing, not free.
    columns:
      - {name: usage_date, data_type: date, description: '{{ doc("usage_date") }}'}
      - {name: vendor, data_type: text, description: '{{ doc("vendor") }}'}
      - {name: cost_usd, data_type: decimal, description: '{{ doc("cost_usd") }}'}
      - {name: usage_usd, data_type: decimal, description: "The part of the cost that is usage of a day or less; null on a day without any."}
      - {name: scheduled_usd, data_type: decimal, description: "The part that is not spent yet: it was loaded before its day, which no vendor's data has reached."}
      - {name: is_finished, data_type: boolean, description: "True once the vendor's `settled_through` in `mart_vendor_progress` is a later day."}
      - {name: last_usage_date, data_type: date, description: "As in `mart_vendor_progress`."}
