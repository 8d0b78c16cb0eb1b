"""A vendor's API token, and keeping it out of everything that is shown or stored."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from billing_assets.errors import Refusal

HIDDEN = "[token]"


@dataclass(frozen=True)
class Credential:
    variable: str
    needs: str  # completes "Set it to ..."

    def read(self) -> "Token":
        secret = os.environ.get(self.variable, "").strip()
        if not secret:
            raise Refusal(f"{self.variable} is not set.\n{self.advice}")
        # An HTTP library would quote the whole header in its complaint.
        if not re.fullmatch(r"[!-~]+", secret):
            raise Refusal(f"{self.variable} holds a space or another character that no token has.\n{self.advice}")
        return Token(self, secret)

    @property
    def advice(self) -> str:
        return f"Set {self.variable} to {self.needs}."


@dataclass(frozen=True)
class Token:
    credential: Credential
    secret: str = field(repr=False)

    def hidden_in(self, value: Any) -> Any:
        """Text or parsed JSON, with the token masked wherever a server has echoed it."""
        match value:
            case str():
                return value.replace(self.secret, HIDDEN)
            case list():
                return [self.hidden_in(item) for item in value]
            case dict():
                return {self.hidden_in(key): self.hidden_in(item) for key, item in value.items()}
            case _:
                return value
