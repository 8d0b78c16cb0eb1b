slice_name: Daily cost by vendor
description: Each vendor's newest day may be unfinished.
uuid: c1a55000-0000-4000-8000-000000000106
dataset_uuid: c1a55000-0000-4000-8000-000000000002
version: 1.0.0
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: usage_date
  time_grain_sqla: P1D
  metrics: [net_cost]
  groupby: [vendor]
  stack: Stack
  row_limit: 50000
  show_legend: true
  rich_tooltip: true
  x_axis_time_format: "%b %d"
  y_axis_format: "$,.0f"
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
