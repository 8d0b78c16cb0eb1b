"""Macros that no bill exercises at their edges, run through dbt."""

import json
import subprocess
from decimal import Decimal

from billing_assets.build.project import DBT_COMMAND, dbt_environment

QUERY = """
with tagged as (
    select 1 as id, '{"Cost-Center": " cc7 ", "app": "web", "env": ""}' as tags_flat
),
wide as ({{ pivot_tags('tagged', ['id'], keys=['cost_center', 'env']) }})
select
    tag_cost_center,
    tag_env,
    {{ divide_money('2', '3') }}::varchar as up,
    {{ divide_money('-0.000000001', '2') }}::varchar as half,
    {{ divide_money('1', '0') }} as by_zero,
    {{ divide_money('1000000000000.000000003', '0.000003000000001', 'rate') }}::varchar as largest,
    {{ multiply_money('1000000000000.000000001::decimal(38, 9)', '1.5::decimal(28, 15)') }}::varchar as product
from wide
"""


def show(site, query):
    folder = site.workspace.state_dir / "dbt"
    command = [*DBT_COMMAND, "show", "--quiet", "--output", "json", "--inline", query]
    done = subprocess.run(command, cwd=folder, env=dbt_environment(folder), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)["show"]


def test_tags_pivot_to_columns_and_money_is_exact_at_its_limits(built):
    largest = Decimal("1000000000000.000000003") / Decimal("0.000003000000001")
    assert show(built, QUERY) == [
        {
            "tag_cost_center": "cc7",
            "tag_env": None,
            "up": "0.666666667",
            "half": "-0.000000001",
            "by_zero": None,
            "largest": f"{largest:.9f}",
            "product": "1500000000000.000000002",
        }
    ]
