"""The real dashboard in a browser, over the bill in report/bill.py: 3,820 + 1,262 = 5,082 USD."""

import pytest
from playwright.sync_api import expect

from billing_assets.answers.dashboard.packing import BUNDLE, DASHBOARD_PATH
from billing_assets_tests.browser import open_tab
from billing_assets_tests.report.bill import charge
from billing_assets_tests.support import ACCOUNT, as_csv

pytestmark = pytest.mark.superset
expect.set_options(timeout=180_000)

CHART = "[data-test=chart-grid-component]"
_IS_PAINTED = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


@pytest.fixture(scope="module")
def tab(server):
    with open_tab(1440, 2200) as opened:
        page = opened.page
        page.on("dialog", lambda dialog: (opened.script_errors.append(dialog.message), dialog.dismiss()))
        failed = []
        page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
        page.goto(server.url + DASHBOARD_PATH)
        page.fill("#username", "viewer")
        page.fill("#password", server.password)
        page.press("#password", "Enter")
        yield opened
        assert opened.outside_requests == []
        # The page tries to save its chart colours, which a viewer may not do, and throws the response.
        assert [url for url in failed if "/colors" not in url] == []
        assert set(opened.script_errors) <= {"Response"}


def chart(tab, name):
    return tab.page.locator(f'{CHART}[data-test-chart-name="{name}"]')


def number(tab, name="Net cost"):
    return chart(tab, name).locator(".header-line")


def cell(tab, table, text):
    return chart(tab, table).get_by_text(text, exact=True).first


def test_every_chart_is_drawn(tab):
    expect(tab.page.locator(CHART)).to_have_count(len(list(BUNDLE.glob("charts/*.yaml"))))
    for drawn in tab.page.locator(CHART).all():
        expect(drawn.locator("canvas, tbody td, .header-line").first).to_be_visible()
        for canvas in drawn.locator("canvas").all():
            tab.page.wait_for_function(_IS_PAINTED, arg=canvas.element_handle())
    expect(tab.page.locator(f"{CHART} [role=alert]")).to_have_count(0)


def test_totals_equal_the_warehouse(tab, server):
    assert server.site.value("select sum(cost_usd) from billing_marts.fct_cost_daily") == 5082
    for name, text in {
        "Net cost": "$5,082.00",
        "Amortized cost": "$4,882.00",  # less the 200 paid up front
        "Unowned cost": "$185.00",
        "Commitment coverage": "0.7%",  # 40 of 5,392
        "Commitment savings": "$10.00",
    }.items():
        expect(number(tab, name)).to_have_text(text)
    for table in ("1. Org units", "2. Accounts", "3. Services", "4. Resources", "Commitments by vendor"):
        expect(chart(tab, table).locator("tfoot").last).to_contain_text("$5,082.00")


def test_users_text_never_becomes_markup(tab):
    expect(chart(tab, "4. Resources")).to_contain_text("<img src")  # Superset drops what it takes for a script
    expect(tab.page.locator(f"{CHART} tbody :is(img, script)")).to_have_count(0)


def test_clicks_drill_from_the_company_to_a_resource(tab):
    for table, name, next_table, total in [
        ("1. Org units", "Acme", "2. Accounts", "$4,295.00"),
        ("2. Accounts", ACCOUNT, "3. Services", "$4,295.00"),
        ("3. Services", "Relational databases", "4. Resources", "$470.00"),
    ]:
        cell(tab, table, name).click()
        expect(chart(tab, next_table).locator("tfoot").last).to_contain_text(total)
    expect(number(tab)).to_have_text("$470.00")
    expect(chart(tab, "4. Resources").locator("tbody tr")).to_have_text(["dbAmazonRDSapiprod$470.00"])
    tab.page.goto(tab.page.url.split("?")[0])
    expect(number(tab)).to_have_text("$5,082.00")


def test_each_filter_narrows_the_total(tab):
    page = tab.page

    def apply(total):
        page.get_by_role("button", name="Apply", exact=True).click()
        expect(number(tab)).to_have_text(total)
        page.get_by_role("button", name="Clear all").click()
        expect(number(tab)).to_have_text("$5,082.00")

    for column, value, total in [
        ("env", "shared", "$787.00"),
        ("org_unit_id", "shop", "$4,295.00"),
        ("vendor", "notion", "$120.00"),
        ("app", "api", "$477.00"),
    ]:
        page.locator(f"input#NATIVE_FILTER-{column}").click(force=True)
        page.locator(".ant-select-item-option:visible").get_by_text(value, exact=True).click()
        page.keyboard.press("Escape")
        apply(total)

    page.locator("[data-test=time-range-trigger]").click()
    page.get_by_role("combobox", name="Range type").press("ArrowDown")  # a click can miss while the popover grows
    page.locator(".ant-select-item-option:visible").get_by_text("Advanced").click()
    for box, day in zip(page.locator(".ant-popover input.ant-input").all(), ["2026-03-01", "2026-04-01"], strict=True):
        box.fill(day)
    expect(page.locator(".ant-popover:visible")).to_contain_text("2026-03-01 ≤ col < 2026-04-01")
    page.locator("[data-test=date-filter-control__apply-button]").click()
    apply("$1,262.00")


def test_a_run_goes_through_and_shows_while_the_dashboard_is_open(tab, server):
    """It adds to the bill, so it comes last."""
    expect(number(tab)).to_have_text("$5,082.00")
    server.site.billing("run", server.site.write("late.csv", as_csv([charge("late", "2026-03-05", 18, "web")])))
    tab.page.reload()
    expect(number(tab)).to_have_text("$5,100.00")
