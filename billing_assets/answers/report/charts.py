"""The two charts, as SVG. Amounts become floats here only to be drawn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import altair as alt
import vl_convert
from markupsafe import Markup

from billing_assets.answers.report.days import Calendar, month_end
from billing_assets.answers.report.figures import add, fold
from billing_assets.answers.report.wording import day_name, dollars, month_name
from billing_assets.printable import printable

COLOURS = ("#24466e", "#3f7cb8", "#93bde0", "#2f8a7e", "#9ccfbf", "#d9b25f")
MUTED, RULE, OTHERS, FLAG = "#5f6b7a", "#e6e9ee", "#c3c9d1", "#a65b00"
# SVG text shrinks with its chart, so a phone gets a drawing of its own.
WIDTHS = {"wide": 900, "narrow": 290}
_WEEK = 7
_DOLLAR_AXIS = alt.Axis(format="$,~f", tickCount=4, domain=False, ticks=False, labelPadding=6, minExtent=44)


@dataclass(frozen=True)
class Figure:
    drawings: Mapping[str, Markup]  # by the names in WIDTHS
    legend: Sequence[tuple[str, str]]  # each name with its colour


def daily_cost(calendar: Calendar) -> Figure:
    """Stacked by vendor. A day without data has no bar, and credits hang below the line."""
    series = _series(calendar)
    unfinished = calendar.days_in("unfinished")
    bars = [
        {
            "day": day_name(day),
            "place": place,
            "usd": float(usd),
            "opacity": 0.4 if day in unfinished else 1,
            "label": f"{day_name(day)}, {printable(name)}: {dollars(usd)}" + " (unfinished)" * (day in unfinished),
        }
        for place, (name, _, vendors) in enumerate(series)
        for day, usd in _sum_by_day(calendar, vendors).items()
    ]
    flags = [
        {"day": day_name(day), "label": f"{day_name(day)}: data is missing"}
        for day in sorted(calendar.days_in("missing"))
    ]
    colours = alt.Scale(domain=list(range(len(series))), range=[colour for _, colour, _ in series])

    def draw(width: int) -> alt.LayerChart:
        ticks = (1, 8, 15, 22) if width == WIDTHS["wide"] or len(calendar.shown_days) < 30 else (1, 15)
        labelled = [day_name(day) for day in calendar.shown_days if day.day in ticks or len(calendar.shown_days) < 6]
        x = alt.X(
            "day:O",
            title=None,
            scale=alt.Scale(domain=list(map(day_name, calendar.shown_days)), paddingInner=0.18),
            axis=alt.Axis(values=labelled, labelAngle=0, labelPadding=14 if flags else 6, ticks=False, domain=False),
        )
        stack = (
            alt.Chart({"values": bars})
            .mark_bar(width={"band": 1} if len(calendar.shown_days) > 7 else 28)
            .encode(
                x=x,
                y=alt.Y("usd:Q", title=None, axis=_DOLLAR_AXIS),
                color=alt.Color("place:O", scale=colours, legend=None),
                opacity=alt.Opacity("opacity:Q", scale=None),
                order="place:O",
                description="label:N",
            )
        )
        marks = (
            alt.Chart({"values": flags})
            .mark_point(shape="triangle-up", filled=True, color=FLAG, opacity=1, size=width // 20)
            .encode(x=x, y=alt.value(alt.expr("height + 7")), description="label:N")
        )
        return alt.LayerChart(layer=[stack, marks, _zero_line()], width=width, height=230)

    legend = [(name, colour) for name, colour, _ in series]
    return Figure({size: _svg(draw(width)) for size, width in WIDTHS.items()}, legend)


def running_total(calendar: Calendar) -> Figure:
    """Both months over the compared days, so that the gap between the lines' ends is the change."""
    numbers = sorted({number for found in calendar.compared.values() for number in found})
    legend = [(month_name(calendar.month), COLOURS[0]), (month_name(calendar.previous), "#98a2b0")]
    last = max(numbers[-1], _WEEK)
    ticks = list(range(1, last + 1, _WEEK if last > 2 * _WEEK else 2))
    points = []
    for month, (name, colour) in zip((calendar.month, calendar.previous), legend, strict=True):
        rows = [row for row in calendar.compared_rows if row.day.replace(day=1) == month]
        for number in (number for number in numbers if number <= month_end(month).day):
            usd = add(row.cost_usd for row in rows if row.day.day <= number)
            label = f"{name} through day {number}: {dollars(usd)}"
            points.append({"day": number, "usd": float(usd), "colour": colour, "label": label})
    chart = (
        alt.Chart({"values": points[::-1]})
        .mark_line(strokeWidth=2, point=alt.OverlayMarkDef(size=14))
        .encode(
            x=alt.X(
                "day:Q",
                title="Day of the month",
                scale=alt.Scale(domain=[1, last], nice=False),
                axis=alt.Axis(values=ticks, grid=False, ticks=False, domain=False, labelPadding=6),
            ),
            y=alt.Y("usd:Q", title=None, axis=_DOLLAR_AXIS),
            color=alt.Color("colour:N", scale=None),
            description="label:N",
        )
    )
    return Figure({"any": _svg(alt.LayerChart(layer=[chart, _zero_line()], width=360, height=150))}, legend)


def _series(calendar: Calendar) -> list[tuple[str, str, list[str]]]:
    """Each layer's name, colour and vendors, the largest at the bottom."""
    size = {vendor: add(abs(row.cost_usd) for row in days.values()) for vendor, days in calendar.by_vendor.items()}
    kept, rest = fold(sorted(size, key=lambda vendor: (-size[vendor], vendor)), len(COLOURS) + 1)
    series = [(vendor, colour, [vendor]) for vendor, colour in zip(kept, [*COLOURS, OTHERS], strict=False)]
    return series + [(f"{len(rest)} others", OTHERS, rest)] * bool(rest)


def _sum_by_day(calendar: Calendar, vendors: Sequence[str]) -> dict[date, Decimal]:
    sums: dict[date, Decimal] = defaultdict(Decimal)
    for vendor in vendors:
        for day, row in calendar.by_vendor[vendor].items():
            sums[day] += row.cost_usd
    return sums


def _zero_line() -> Any:
    return alt.Chart({"values": [{}]}).mark_rule(color=MUTED, aria=False).encode(y=alt.datum(0))


def _svg(chart: alt.LayerChart) -> Markup:
    styled = chart.configure(font="Helvetica, Arial, sans-serif", background="transparent", padding=2)
    styled = styled.configure_view(stroke=None).configure_axis(
        gridColor=RULE, labelColor=MUTED, labelFontSize=11, titleColor=MUTED, titleFontWeight="normal", aria=False
    )
    # Vega escapes the text that it writes.
    return Markup(vl_convert.vegalite_to_svg(styled.to_dict(), allowed_base_urls=[]))
