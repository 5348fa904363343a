"""The QGIS plugin: mulbul's map commands as Processing algorithms."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .plugin import Plugin


def classFactory(iface: object) -> "Plugin":
    from .plugin import Plugin

    return Plugin()
