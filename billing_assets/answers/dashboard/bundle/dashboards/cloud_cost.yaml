dashboard_title: Cloud cost
slug: cloud-cost
published: true
uuid: c1a55000-0000-4000-8000-000000000003
version: 1.0.0

metadata:
  cross_filters_enabled: true
  filter_bar_orientation: HORIZONTAL
  color_scheme: supersetColors
  native_filter_configuration:
    - &filter
      id: NATIVE_FILTER-date
      name: Date
      type: NATIVE_FILTER
      filterType: filter_time
      targets: [{}]
      controlValues: {}
      cascadeParentIds: []
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      scope: {rootPath: [ROOT_ID], excluded: []}
    - <<: *filter
      id: NATIVE_FILTER-vendor
      name: Vendor
      filterType: filter_select
      targets: [{datasetUuid: c1a55000-0000-4000-8000-000000000002, column: {name: vendor}}]
      controlValues: {multiSelect: true, searchAllOptions: true}
    - <<: *filter
      id: NATIVE_FILTER-org_unit_id
      name: Org unit
      filterType: filter_select
      targets: [{datasetUuid: c1a55000-0000-4000-8000-000000000002, column: {name: org_unit_id}}]
      controlValues: {multiSelect: true, searchAllOptions: true}
    - <<: *filter
      id: NATIVE_FILTER-env
      name: Env
      filterType: filter_select
      targets: [{datasetUuid: c1a55000-0000-4000-8000-000000000002, column: {name: env}}]
      controlValues: {multiSelect: true, searchAllOptions: true}
    - <<: *filter
      id: NATIVE_FILTER-app
      name: App
      filterType: filter_select
      targets: [{datasetUuid: c1a55000-0000-4000-8000-000000000002, column: {name: app}}]
      controlValues: {multiSelect: true, searchAllOptions: true}

position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-totals, ROW-trend, HEADER-drill, ROW-drill, ROW-resources, HEADER-commitments, ROW-commitments]
  HEADER-drill:
    id: HEADER-drill
    type: HEADER
    children: []
    meta: {text: "From company to resource: click a name to drill", headerSize: SMALL_HEADER, background: BACKGROUND_TRANSPARENT}
  HEADER-commitments:
    id: HEADER-commitments
    type: HEADER
    children: []
    meta: {text: Apps and commitments, headerSize: SMALL_HEADER, background: BACKGROUND_TRANSPARENT}

  ROW-totals:
    id: ROW-totals
    type: ROW
    children: [CHART-net_cost, CHART-amortized_cost, CHART-unowned_cost, CHART-coverage, CHART-savings]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-net_cost:
    id: CHART-net_cost
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000101, chartId: 1, width: 2, height: 20}
  CHART-amortized_cost:
    id: CHART-amortized_cost
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000102, chartId: 2, width: 2, height: 20}
  CHART-unowned_cost:
    id: CHART-unowned_cost
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000103, chartId: 3, width: 2, height: 20}
  CHART-coverage:
    id: CHART-coverage
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000104, chartId: 4, width: 3, height: 20}
  CHART-savings:
    id: CHART-savings
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000105, chartId: 5, width: 3, height: 20}

  ROW-trend:
    id: ROW-trend
    type: ROW
    children: [CHART-daily_cost_by_vendor, CHART-top_10_services]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-daily_cost_by_vendor:
    id: CHART-daily_cost_by_vendor
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000106, chartId: 6, width: 8, height: 46}
  CHART-top_10_services:
    id: CHART-top_10_services
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000107, chartId: 7, width: 4, height: 46}

  ROW-drill:
    id: ROW-drill
    type: ROW
    children: [CHART-org_units, CHART-accounts, CHART-services]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-org_units:
    id: CHART-org_units
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000108, chartId: 8, width: 4, height: 46}
  CHART-accounts:
    id: CHART-accounts
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000109, chartId: 9, width: 4, height: 46}
  CHART-services:
    id: CHART-services
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000110, chartId: 10, width: 4, height: 46}

  ROW-resources:
    id: ROW-resources
    type: ROW
    children: [CHART-resources]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-resources:
    id: CHART-resources
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000111, chartId: 11, width: 12, height: 46}

  ROW-commitments:
    id: ROW-commitments
    type: ROW
    children: [CHART-cost_by_app, CHART-commitment_coverage_by_day, CHART-commitments_by_vendor]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-cost_by_app:
    id: CHART-cost_by_app
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000112, chartId: 12, width: 4, height: 42}
  CHART-commitment_coverage_by_day:
    id: CHART-commitment_coverage_by_day
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000113, chartId: 13, width: 4, height: 42}
  CHART-commitments_by_vendor:
    id: CHART-commitments_by_vendor
    type: CHART
    children: []
    meta: {uuid: c1a55000-0000-4000-8000-000000000114, chartId: 14, width: 4, height: 42}
