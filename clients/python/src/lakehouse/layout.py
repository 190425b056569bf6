"""A project's layers, and the names that they allow."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from lakehouse.client import Client
from lakehouse.connection import Json

LONGEST_NAME = 64
LONGEST_UNIQUE_NAME = LONGEST_NAME - len("__dbt_backup")


@dataclass(frozen=True)
class Layer:
    name: str
    pattern: str = ""
    """What its tables' names must look like, such as `stg_<source>__<entity>`."""
    raw: bool = False
    """It is append-only."""

    def fits(self, table: str) -> bool:
        return not self.pattern or bool(re.fullmatch(re.sub("<[a-z]+>", "[a-z0-9][a-z0-9_]*", self.pattern), table))


@dataclass(frozen=True)
class Layout:
    layers: tuple[Layer, ...]
    unique_names: bool = False
    """No two layers may have a table of the same name, and names leave room for dbt's scratch names."""

    @staticmethod
    def of(client: Client) -> Layout:
        """The layout that the client's project has now."""
        fields: Json = client.request("GET", "layout")["layout"]
        layers = tuple(Layer(layer["name"], layer["pattern"], layer["raw"]) for layer in fields["layers"])
        return Layout(layers, fields["uniqueNames"])

    @staticmethod
    def preset(name: Literal["medallion", "dbt"]) -> Layout:
        """For tests that have no lake to ask."""
        if name not in _PRESETS:
            raise ValueError(f'There is no preset "{name}". Choose {" or ".join(_PRESETS)}.')
        return _PRESETS[name]

    def layer(self, schema: str) -> Layer | None:
        return next((layer for layer in self.layers if layer.name == schema), None)

    def is_raw(self, schema: str) -> bool:
        return any(layer.raw and layer.name == schema for layer in self.layers)


_PRESETS = {
    "medallion": Layout((Layer("raw", raw=True), Layer("curated"))),
    "dbt": Layout(
        (
            Layer("raw", "<source>__<entity>", raw=True),
            Layer("staging", "stg_<source>__<entity>"),
            Layer("intermediate", "int_<name>"),
            Layer("marts"),
        ),
        unique_names=True,
    ),
}
