"""From the values of the parameters to a command line. No shell ever reads it."""

import os
from typing import Any

from qgis import core

from . import sources
from .description import Option
from .slots import JSON, Kind, Slot


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str | list) and not value) or value == core.NULL


def text_of(value: Any) -> str:
    """A model's numbers are all floats, though some options take only integers."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def is_file(value: Any) -> bool:
    return isinstance(value, str) and os.path.isfile(value)


def is_part_of_layer(value: Any) -> bool:
    return isinstance(value, core.QgsProcessingFeatureSourceDefinition) and bool(
        value.selectedFeaturesOnly
        or value.featureLimit >= 0
        or getattr(value, "filterExpression", "")  # From QGIS 3.32.
    )


class Arguments:
    """The values of one run. Each is worked out once, since that may copy a layer."""

    def __init__(
        self,
        algorithm: core.QgsProcessingAlgorithm,
        slots: list[Slot],
        parameters: dict[str, Any],
        context: core.QgsProcessingContext,
        feedback: core.QgsProcessingFeedback,
    ) -> None:
        self.algorithm = algorithm
        self.parameters = parameters
        self.context = context
        self.feedback = feedback
        self.map_crs: core.QgsCoordinateReferenceSystem | None = None  # If that is a layer.
        self.values: dict[Option, list[str]] = {}
        for slot in slots:
            self.values.setdefault(slot.option, []).extend(self.read(slot))
        for option, values in self.values.items():
            if len(values) > 1 and not option.repeats or not values and option.required:
                names = ", ".join(slot.name for slot in slots if slot.option == option)
                raise core.QgsProcessingException(f"{option.name}: give one of {names}")

    def words(self) -> list[str]:
        """A value is joined to its option and the operands come last, so none can be a flag."""
        given = [(option, value) for option, values in self.values.items() for value in values]
        options = [o.name + (f"={v}" if o.forms else "") for o, v in given if not o.is_operand]
        return [*options, JSON, "--", *(value for option, value in given if option.is_operand)]

    def plain(self, value: Any) -> Any:
        if isinstance(value, core.QgsProcessingFeatureSourceDefinition):
            value = value.source
        if isinstance(value, core.QgsProperty):
            value = value.value(self.context.expressionContext())[0]
        return value

    def read(self, slot: Slot) -> list[str]:
        asked = (self.parameters, slot.name, self.context)
        if slot.kind is Kind.FLAG:
            return [""] if self.algorithm.parameterAsBoolean(*asked) else []
        value = self.plain(self.parameters.get(slot.name))
        if is_blank(value):
            return []
        items = value if isinstance(value, list) else [value]
        match slot.kind:
            case Kind.OUT | Kind.FOLDER:
                return self.destination(slot)
            case Kind.FILE:
                return [os.path.abspath(self.algorithm.parameterAsFile(*asked))]
            case Kind.POINT:
                return [self.point(slot)]
            case Kind.RASTER | Kind.VECTOR | Kind.TABLE | Kind.LAYERS:
                return [self.layer(slot, self.plain(item)) for item in items]
            case Kind.WORD:
                return [word for item in items for word in self.choices(slot, item)]
        texts = [text_of(item) for item in items]
        if slot.option.repeats:
            texts = [part.strip() for text in texts for part in text.split(";")]
        return [text for text in texts if text]

    def choices(self, slot: Slot, item: Any) -> list[str]:
        if isinstance(item, int) and str(item) not in slot.forms and 0 <= item < len(slot.forms):
            return [slot.forms[item]]
        return text_of(item).split(",")

    def destination(self, slot: Slot) -> list[str]:
        is_layer = self.algorithm.parameterDefinition(slot.name).type().startswith(("ras", "vec"))
        read = (
            self.algorithm.parameterAsOutputLayer
            if is_layer
            else self.algorithm.parameterAsFileOutput
        )
        path = read(self.parameters, slot.name, self.context)
        return [os.path.abspath(path)] if path else []

    def point(self, slot: Slot) -> str:
        asked = (self.parameters, slot.name, self.context)
        if self.map_crs is not None:
            point = self.algorithm.parameterAsPoint(*asked, self.map_crs)
        else:
            point = self.algorithm.parameterAsPoint(*asked)
            if (crs := self.algorithm.parameterAsPointCrs(*asked)).isValid():
                return sources.point_file(point, crs, self.context)
        return f"{text_of(point.x())},{text_of(point.y())}"

    def layer(self, slot: Slot, value: Any) -> str:
        layer = value
        if not isinstance(value, core.QgsMapLayer):
            hints = core.QgsProcessingUtils.LayerHint
            by_kind = {Kind.RASTER: hints.Raster, Kind.LAYERS: hints.UnknownType}
            hint = by_kind.get(slot.kind, hints.Vector)
            layer = core.QgsProcessingUtils.mapLayerFromString(str(value), self.context, True, hint)
        if not isinstance(layer, core.QgsRasterLayer | core.QgsVectorLayer) or not layer.isValid():
            if is_file(value) and not is_part_of_layer(self.parameters[slot.name]):
                return os.path.abspath(str(value))
            raise core.QgsProcessingException(f"{slot.name}: {value} is no raster or vector layer")
        if slot.option.is_operand:
            self.map_crs = layer.crs()
        if isinstance(layer, core.QgsRasterLayer):
            return sources.raster_name(layer, self.feedback)
        if is_part_of_layer(self.parameters[slot.name]):
            layer = self.algorithm.parameterAsSource(self.parameters, slot.name, self.context)
        elif is_file(value) and layer.project() is None:
            return os.path.abspath(str(value))  # The command chooses its layer, as at a terminal.
        elif name := sources.own_file(layer):
            return name
        extension = "csv" if slot.kind is Kind.TABLE else "gpkg"
        return sources.copy_of(layer, extension, self.context, self.feedback)
