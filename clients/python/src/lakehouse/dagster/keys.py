"""Which table an asset key names, and whether a project's keys keep to its layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dagster import AssetKey, Definitions

from lakehouse import quote_name
from lakehouse.layout import LONGEST_NAME, LONGEST_UNIQUE_NAME, Layout

Key = AssetKey | Sequence[str]


class Table(NamedTuple):
    schema: str
    name: str

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def sql(self) -> str:
        return quote_name(self.schema, self.name)


def table_of(key: Key) -> Table:
    """The first segment is the layer, and the rest, joined with `_`, the table. Lakehouse keeps both in lower case."""
    layer, *rest = AssetKey.from_coercible(key).path
    if not rest:
        raise ValueError(f'The asset key "{layer}" needs a layer and a table, as in ["curated", "{layer}"].')
    return Table(layer.lower(), "_".join(rest).lower())


def assert_layout(definitions: Definitions, layout: Layout, *, ignore: Iterable[Key] = ()) -> None:
    """Fails with every way in which the assets' keys break the layout. `ignore` has the assets that are no tables."""
    keys = set(definitions.resolve_all_asset_keys()) - {AssetKey.from_coercible(key) for key in ignore}
    faults = []
    claims = defaultdict(list)
    for key in sorted(keys):
        label = key.to_user_string()
        if len(key.path) < 2:
            faults.append(f"{label}: a key needs a layer and a table")
            continue
        table = table_of(key)
        faults += [f"{label}: {fault}" for fault in _faults(table, layout)]
        claims[table.name if layout.unique_names else str(table)].append(label)
    faults += [f'{" and ".join(labels)}: each is the table "{name}"' for name, labels in claims.items() if labels[1:]]
    if faults:
        raise AssertionError("\n  ".join(["These assets break the layout:", *faults]))


def _faults(table: Table, layout: Layout) -> Iterator[str]:
    layer = layout.layer(table.schema)
    longest = LONGEST_UNIQUE_NAME if layout.unique_names else LONGEST_NAME
    if not layer:
        yield f'"{table.schema}" is none of the layers {", ".join(each.name for each in layout.layers)}'
    if len(table.name) > longest:
        yield f"a table's name has at most {longest} characters"
    if not re.fullmatch("[a-z_][a-z0-9_]*", table.name):
        yield "a table's name has letters, digits and underscores, no digit first"
    elif layer and not layer.fits(table.name):
        yield f'names in "{layer.name}" look like {layer.pattern}'
