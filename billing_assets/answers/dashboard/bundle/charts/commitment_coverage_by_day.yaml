slice_name: Commitment coverage by day
description: The share of usage that commitments cover.
uuid: c1a55000-0000-4000-8000-000000000113
dataset_uuid: c1a55000-0000-4000-8000-000000000002
version: 1.0.0
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: usage_date
  time_grain_sqla: P1D
  metrics: [commitment_coverage]
  row_limit: 50000
  show_legend: false
  x_axis_time_format: "%b %d"
  y_axis_format: ".0%"
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: usage_date, operator: TEMPORAL_RANGE, comparator: No filter}
