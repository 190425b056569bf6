"""What dlt resolves from `[destination.lakehouse]`, its environment variables and the destination's arguments."""

import dataclasses
from typing import Annotated

from dlt.common.configuration import NotResolved, configspec
from dlt.common.configuration.specs import CredentialsConfiguration
from dlt.common.destination.client import DestinationClientDwhConfiguration
from dlt.common.typing import TSecretStrValue


@configspec
class LakehouseCredentials(CredentialsConfiguration):
    url: str | None = None
    token: TSecretStrValue | None = None
    project: str = "lake"

    def __str__(self) -> str:
        return f"{self.url or 'LAKEHOUSE_URL'}, project {self.project}"


@configspec
class LakehouseConfiguration(DestinationClientDwhConfiguration):
    destination_type: str = dataclasses.field(default="lakehouse", init=False, repr=False, compare=False)
    # Optional, so that dlt makes none up from the pipeline's name.
    dataset_name: Annotated[str | None, NotResolved()] = dataclasses.field(  # type: ignore[assignment]
        default=None, init=False, repr=False, compare=False
    )
    credentials: LakehouseCredentials = dataclasses.field(default_factory=LakehouseCredentials)
    state_schema: str = "dlt"
    view_schema: str | None = None

    @property
    def layer(self) -> str:
        return (self.dataset_name or "raw").lower()

    @property
    def views(self) -> str:
        return (self.view_schema or f"{self.layer}_current").lower()
