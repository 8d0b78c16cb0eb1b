"""The API's 250.5 cents twice and 1,000 once, and the Console's 1.25, 0.75 and nothing."""

from billing_assets_tests.vendors.bills import Bill, Total

_REPORT = """\
{"data": [
  {"starting_at": "2026-03-01T00:00:00Z", "ending_at": "2026-03-02T00:00:00Z", "results": [
    {"amount": "250.5", "currency": "USD", "model": "small", "workspace_id": null},
    {"amount": "250.5", "currency": "USD", "model": "small", "workspace_id": null}]},
  {"starting_at": "2026-03-02T00:00:00Z", "ending_at": "2026-03-03T00:00:00Z", "results": []},
  {"starting_at": "2026-03-03T00:00:00Z", "ending_at": "2026-03-04T00:00:00Z", "results": [
    {"amount": "1000", "currency": "USD", "model": "large", "workspace_id": "wrkspc_1"}]}
], "has_more": false, "next_page": null}
"""
_CONSOLE = """\
usage_date_utc,model,workspace,api_key,cost_usd,cost_type
2026-03-04,Small,Default,--,1.25,token
2026-03-04,--,Search,anthropic-key,0.75,web_search
2026-03-05,Small,Search,--,--,token
"""
_MODELS = {
    "Claude Sonnet 4.5": "claude-sonnet-4-5",
    "claude-sonnet-4-5-20250929": "claude-sonnet-4-5",
    "claude-sonnet-4-6": "claude-sonnet-4-6",
    "Claude Opus 4": "claude-opus-4",
    "claude-opus-4-20250514": "claude-opus-4",
    "Claude Haiku 3.5": "claude-haiku-3-5",
    "claude-3-5-haiku-20241022": "claude-haiku-3-5",
    "Claude 3.5 Sonnet 2024-10-22": "claude-sonnet-3-5",
    "claude-3-opus-20240229": "claude-opus-3",
}
_DISCOUNTED = "usage_date_utc,workspace,model,api_key,cost_usd,list_price_usd\n" + "".join(
    f"2026-03-06,Models,{name},key of {name},1,2\n" for name in _MODELS
)


def _total(workspace, lines, dollars):
    return Total("anthropic", workspace, "USD", lines, None, dollars, 0, dollars, dollars, dollars, dollars)


BILL = Bill(
    files={"report.json": _REPORT, "console.csv": _CONSOLE, "discounted.csv": _DISCOUNTED},
    totals=(
        _total("Default", 3, "6.26"),
        _total("wrkspc_1", 1, 10),
        _total("Search", 2, "0.75"),
        Total("anthropic", "Models", "USD", 9, 18, 9, 0, 9, 9, 9, 9),
    ),
    lines={
        "anthropic-key": {"service": "Claude API", "sku": "web_search", "payer_account_id": "Search"},
        **{f"key of {name}": {"sku": sku} for name, sku in _MODELS.items()},
    },
)
