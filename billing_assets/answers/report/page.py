"""Writes the page."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from billing_assets.answers.report import charts, wording
from billing_assets.answers.report.days import month_end
from billing_assets.answers.report.figures import rounding
from billing_assets.answers.report.reading import Report, read_report
from billing_assets.atomic_files import write_atomically
from billing_assets.build.days import every_day
from billing_assets.errors import Refusal
from billing_assets.printable import printable
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn

_FILTERS = (
    wording.amount,
    wording.change,
    wording.day_name,
    wording.day_numbers,
    wording.dollars,
    wording.full_day,
    wording.month_name,
    wording.percent,
    wording.quantity,
    wording.unit_price,
)


def write_report(
    workspace: Workspace, month: date | None, out: Path | None, on_wait: Callable[[str], object]
) -> tuple[Path, Report]:
    """By default into the workspace's state, which git ignores."""
    if out and (out.suffix.lower() not in (".html", ".htm") or out.expanduser().is_dir()):
        raise Refusal(f'--out is "{out}". Give the name of a file that ends in .html.')
    with take_turn(workspace, on_wait):  # so that every section shows the same run
        report = read_report(workspace, month)
    path = out.expanduser() if out else workspace.state_dir / "reports" / f"cost-{report.calendar.month:%Y-%m}.html"
    write_atomically(path, render(report, is_demo=workspace.demo_record.exists()))
    return path, report


def render(report: Report, *, is_demo: bool = False) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    calendar = report.calendar
    page = environment.get_template("page.html").render(
        **vars(report),
        rounding=rounding,
        days=every_day(calendar.month, month_end(calendar.month)),
        daily_cost=charts.daily_cost(calendar) if report.month else None,
        running_total=charts.running_total(calendar) if calendar.compared else None,
        is_demo=is_demo,
        today=datetime.now(UTC).date(),
    )
    return printable(page)
