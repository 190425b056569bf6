"""Turns what a node's YAML has under `meta.lakehouse` into statements. What it doesn't name is left as it is."""

from collections.abc import Callable, Mapping
from typing import Any

from dbt_common.exceptions import CompilationError

from lakehouse import quote_name

Node = Mapping[str, Any]
"""A model, seed or snapshot, or one of its columns, as dbt's macros see it."""


def protection_clauses(node: Node, exempt_now: Callable[[], list[str]]) -> list[str]:
    """Each follows `ALTER TABLE name`. Drops come last, because exemptions end with a policy's last rule."""
    sets, drops = [], []
    table = _settings(node, "row_filter", "exempt_groups", "tags")
    if (condition := _text(table, "row_filter")) is not None:
        sets.append(f"set row filter ({condition}\n)")
    elif "row_filter" in table:
        drops.append("drop row filter if exists")
    sets += [f"set tag {quote_name(tag)}" for tag in _names(table, "tags")]

    for column in node["columns"].values():
        settings = _settings(column, "mask", "tags")
        alter = f"alter column {quote_name(column['name'])}"
        if (mask := _text(settings, "mask")) is not None:
            sets.append(f"{alter} set mask " + (mask if mask in ("blank", "digest") else f"({mask}\n)"))
        elif "mask" in settings:
            drops.append(f"{alter} drop mask if exists")
        sets += [f"{alter} set tag {quote_name(tag)}" for tag in _names(settings, "tags")]

    if "exempt_groups" in table:
        wanted, present = {name.lower() for name in _names(table, "exempt_groups")}, set(exempt_now())
        sets += [f"add exempt group {quote_name(group)}" for group in sorted(wanted - present)]
        sets += [f"drop exempt group {quote_name(group)}" for group in sorted(present - wanted)]
    return sets + drops


def _settings(node: Node, *known: str) -> Node:
    """A misspelt key is refused, because it would leave the rows unprotected."""
    meta = {**(node.get("meta") or {}), **((node.get("config") or {}).get("meta") or {})}
    settings = meta.get("lakehouse", {})
    if not isinstance(settings, Mapping) or not settings.keys() <= set(known):
        raise CompilationError(f'meta.lakehouse of "{node["name"]}" takes only {", ".join(known)}. It is {settings}.')
    return settings


def _text(settings: Node, key: str) -> str | None:
    value = settings.get(key)
    if value is None or isinstance(value, str):
        return value
    raise CompilationError(f"meta.lakehouse.{key} must be text, or null to drop it. It is {value}.")


def _names(settings: Node, key: str) -> list[str]:
    value = settings.get(key) or []
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise CompilationError(f"meta.lakehouse.{key} must be a list of names. It is {value}.")
    return names
