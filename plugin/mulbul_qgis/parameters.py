"""The Processing parameter, and so the widget, of each slot."""

import textwrap
from html import escape
from typing import Any

from qgis import core

from .description import Command
from .slots import Kind, Slot, key_of

# QGIS asks before it replaces a file, and its users expect a second run to do so.
ON_BY_DEFAULT = ("--overwrite",)
LABEL_WIDTH = 56  # A label does not wrap, and a long one pushes the buttons out of sight.
RASTER_EXTENSION = "tif"
VECTOR_EXTENSION = "gpkg"


def label_of(slot: Slot) -> str:
    """Such as "Runoff (fraction): The share of ...", and then "Runoff (raster)"."""
    name = slot.option.name
    title = name if slot.option.is_operand else name[2:].replace("-", " ").capitalize()
    if slot.kind in (Kind.OUT, Kind.FOLDER):
        return slot.option.help
    if slot.forms == ("DEM",):
        title = title.upper()
    if slot.forms == ("PLACES",) and slot.kind is Kind.TEXT:
        title += " (X,Y or a box; part several with ;)"
    elif slot.kind is Kind.TEXT and slot.forms[0].isalpha():
        several = "; part several with ;" if slot.option.repeats else ""
        title += f" ({slot.forms[0].lower()}{several})"
    elif slot.kind is Kind.TEXT:
        title += f" ({slot.forms[0].lower()})"
    elif not slot.is_alone:
        title += f" ({', '.join(slot.forms) if slot.kind is Kind.WORD else slot.kind.value})"
    label = f"{title}: {slot.option.help}" if slot.is_first else title
    return textwrap.fill(label, LABEL_WIDTH, break_on_hyphens=False)


def help_of(slot: Slot) -> str:
    option = slot.option
    lines = [f"{option.name} {'|'.join(slot.forms)}", option.help]
    if option.needs:
        lines.append(f"Needs {', '.join(option.needs)}")
    if option.excludes:
        lines.append(f"Excludes {', '.join(option.excludes)}")
    return "<br>".join(map(escape, lines))


def is_advanced(slot: Slot, command: Command) -> bool:
    if slot.kind in (Kind.OUT, Kind.FOLDER):
        return False
    is_spare = slot.kind in (Kind.TEXT, Kind.LAYERS) and not slot.is_first
    return is_spare or not command.is_common(slot.option)


def destination(slot: Slot, name: str, label: str, optional: bool) -> Any:
    extensions = slot.option.extensions
    how = {"optional": optional, "createByDefault": not optional or RASTER_EXTENSION in extensions}
    if RASTER_EXTENSION in extensions:
        return core.QgsProcessingParameterRasterDestination(name, label, **how)
    if VECTOR_EXTENSION in extensions:
        return core.QgsProcessingParameterVectorDestination(name, label, **how)
    filters = ";;".join(f"{each.upper()} files (*.{each})" for each in extensions)
    return core.QgsProcessingParameterFileDestination(name, label, filters, **how)


def bare_parameter(slot: Slot) -> Any:
    option, name, label = slot.option, slot.name, label_of(slot)
    optional = not (option.required and slot.is_alone)
    sources = core.QgsProcessing.SourceType
    match slot.kind:
        case Kind.FLAG:
            return core.QgsProcessingParameterBoolean(name, label, option.name in ON_BY_DEFAULT)
        case Kind.WORD:
            # By name and not by number, so that a saved model outlives a new word.
            return core.QgsProcessingParameterEnum(
                name, label, list(slot.forms), option.repeats, None, optional, True
            )
        case Kind.FIELD if option.needs:
            parent = key_of(option.needs[0])
            return core.QgsProcessingParameterField(name, label, None, parent, optional=optional)
        case Kind.POINT:
            return core.QgsProcessingParameterPoint(name, label, optional=optional)
        case Kind.RASTER:
            return core.QgsProcessingParameterRasterLayer(name, label, optional=optional)
        case Kind.VECTOR | Kind.TABLE:
            return core.QgsProcessingParameterFeatureSource(
                name, label, [sources.TypeVector], optional=optional
            )
        case Kind.LAYERS:
            return core.QgsProcessingParameterMultipleLayers(
                name, label, sources.TypeMapLayer, optional=optional
            )
        case Kind.FILE:
            return core.QgsProcessingParameterFile(name, label, optional=optional)
        case Kind.FOLDER:
            return core.QgsProcessingParameterFolderDestination(name, label)
        case Kind.OUT:
            return destination(slot, name, label, optional)
    return core.QgsProcessingParameterString(name, label, optional=optional)


def parameter_of(slot: Slot, command: Command) -> Any:
    parameter = bare_parameter(slot)
    parameter.setHelp(help_of(slot))
    if is_advanced(slot, command):
        advanced = core.QgsProcessingParameterDefinition.Flag.FlagAdvanced
        parameter.setFlags(parameter.flags() | advanced)
    return parameter
