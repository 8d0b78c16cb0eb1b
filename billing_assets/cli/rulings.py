"""--replace and --add: the user's word on a file in doubt."""

from typing import Annotated

import typer

from billing_assets.errors import Refusal
from billing_assets.ingest.store.records import Ruling

Replace = Annotated[bool, typer.Option("--replace", help="These files restate their days, however much they remove.")]
Add = Annotated[
    bool, typer.Option("--add", help="These files add to what is loaded. An incomplete export counts as it is.")
]


def ruling_of(replace: bool, add: bool) -> Ruling | None:
    if replace and add:
        raise Refusal("--replace and --add contradict each other.\nGive one of them.")
    return Ruling.REPLACE if replace else Ruling.ADD if add else None
