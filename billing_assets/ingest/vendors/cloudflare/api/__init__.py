"""Today's snapshot of Cloudflare's plan fees, and its metered usage."""

from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.collector import Collector, Gathered, Pull
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.vendors.cloudflare import LAYOUTS
from billing_assets.ingest.vendors.cloudflare.api.account import Account
from billing_assets.ingest.vendors.cloudflare.api.charge import Charge, landed_charges
from billing_assets.ingest.vendors.cloudflare.api.metered import metered_charges
from billing_assets.ingest.vendors.cloudflare.api.plans import plan_charges
from billing_assets.workspace.settings.fetch import CloudflareApi

CREDENTIAL = Credential(
    "CLOUDFLARE_API_TOKEN", 'an API token with the permissions "Account / Billing: Read" and "Zone / Zone: Read"'
)


def gather(api: Api, pull: Pull[CloudflareApi]) -> list[Gathered]:
    landed = landed_charges(pull.query_stored)
    charges: list[Charge] = []
    for account_id in pull.settings.account_ids:
        account = Account(api, account_id)
        earlier = [charge for charge in landed if charge.account_id == account_id]
        charges += plan_charges(account, pull.today, earlier)
        if pull.settings.metered_usage:
            charges += metered_charges(account, pull.days, pull.today, earlier)
    return [Gathered([{"snapshot_date": pull.today, **vars(charge)} for charge in charges], restates=None)]


COLLECTOR = Collector("Cloudflare", CREDENTIAL, LAYOUTS[0], gather)
