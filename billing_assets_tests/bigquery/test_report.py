from datetime import date

from billing_assets.answers.report.reading import query, read_calendar, read_month
from billing_assets.warehouse import open_warehouse


def test_the_report_reads_the_same_figures_from_both_engines(on_duckdb, on_googlesql):
    month = on_duckdb.value(
        "select usage_month from billing_marts.fct_cost_monthly group by 1 order by count(*) desc limit 1"
    )
    ours, theirs = (
        (query(engine, "vendors"), read_month(engine, read_calendar(engine, month, date.max)))
        for engine in (open_warehouse(on_duckdb.workspace), on_googlesql)
    )
    assert theirs == ours
    assert ours[1].total.cost
