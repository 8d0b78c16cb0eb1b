slice_name: 4. Resources
description: The 200 that cost most. The summary counts all.
uuid: c1a55000-0000-4000-8000-000000000111
dataset_uuid: c1a55000-0000-4000-8000-000000000002
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [resource_id, service, app, env]
  metrics: [net_cost]
  timeseries_limit_metric: net_cost
  order_desc: true
  row_limit: 200
  show_totals: true
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
