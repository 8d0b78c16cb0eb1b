models:
  - name: mart_vendor_progress
    description: >-
      One row per vendor, with how far its data runs. A charge dated after the day on which it was loaded moves none
      of these days but the first.
    columns:
      - {name: vendor, data_type: text, description: '{{ doc("vendor") }}'}
      - {name: first_usage_date, data_type: date, description: "The day of the vendor's first charge."}
      - {name: last_usage_date, data_type: date, description: "Its newest day with usage, else with any charge. Null if all are dated ahead."}
      - {name: data_through, data_type: date, description: "That day, or a later one on which the vendor reported no cost, as in a pull from its API."}
      - {name: is_awaited, data_type: boolean, description: "True for a vendor that reports daily and is still in use. Its months stay in progress until its own data reaches their end."}
      - {name: settled_through, data_type: date, description: "No more days are expected up to this one: `data_through`, or for a vendor that is not awaited, a week before `newest_usage_date` if that is later."}
      - {name: newest_usage_date, data_type: date, description: "The latest `last_usage_date` of all vendors. The marts take it for today."}
