slice_name: Top 10 services
description: Ranked within the filters.
uuid: c1a55000-0000-4000-8000-000000000107
dataset_uuid: c1a55000-0000-4000-8000-000000000002
version: 1.0.0
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: ucm_service
  metrics: [net_cost]
  orientation: horizontal
  x_axis_sort: net_cost
  x_axis_sort_asc: true
  order_desc: true
  row_limit: 10
  show_legend: false
  show_value: true
  y_axis_format: "$,.0f"
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
