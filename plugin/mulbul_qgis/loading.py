"""Has QGIS load what a run wrote: styled, in one group, with what matters most in view."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from qgis import core
from qgis.PyQt import sip

from .results import Result, results_in
from .styles.style import Style

PLACE = "mulbul/place"


@dataclass
class Group:
    """It is made along with its first layer."""

    name: str
    node: core.QgsLayerTreeGroup | None = field(default=None, init=False)

    def take(
        self, layer: core.QgsMapLayer, place: int, shown: bool, root: core.QgsLayerTree
    ) -> None:
        if self.node is None:
            self.node = root.insertGroup(0, self.name)
        old = root.findLayer(layer.id())
        above = sum(int(node.customProperty(PLACE)) < place for node in self.node.children())
        node = self.node.insertLayer(above, layer)
        node.setCustomProperty(PLACE, place)
        node.setItemVisibilityChecked(shown)
        node.setExpanded(shown)
        if old is not None:
            old.parent().removeChildNode(old)


class Finisher(core.QgsProcessingLayerPostProcessorInterface):
    """Styles a layer once it is in the project."""

    # QGIS owns the C++ half of each, and nothing else would keep the Python half.
    alive: list["Finisher"] = []

    def __init__(
        self, style: Style, notes: list[str], seat: tuple[Group, int, bool] | None = None
    ) -> None:
        super().__init__()
        self.style, self.notes, self.seat = style, notes, seat
        Finisher.alive = [each for each in Finisher.alive if not sip.isdeleted(each)] + [self]

    def postProcessLayer(
        self, layer: core.QgsMapLayer, context: core.QgsProcessingContext, feedback: object
    ) -> None:
        layer.setRenderer(self.style.renderer(layer))
        abstract = "\n".join([self.style.caption, *self.notes]).strip()
        metadata = layer.metadata()
        metadata.setAbstract(abstract)
        layer.setMetadata(metadata)
        layer.triggerRepaint()
        if self.seat is not None:
            group, place, shown = self.seat
            group.take(layer, place, shown, context.project().layerTreeRoot())


def style_destinations(
    title: str, paths: list[str], notes: list[str], context: core.QgsProcessingContext
) -> None:
    """For the files that the user named, and asked to have opened. Several make a group."""
    styles = {
        name: result.style
        for name in context.layersToLoadOnCompletion()
        if os.path.abspath(name) in paths
        for result in results_in(Path(name).absolute())[:1]
    }
    group = Group(title)
    for place, name in enumerate(sorted(styles, key=lambda name: styles[name].order)):
        seat = (group, place, True) if len(styles) > 1 else None
        details = context.layerToLoadOnCompletionDetails(name)
        details.setPostProcessor(Finisher(styles[name], notes, seat))


def load_group(
    title: str, results: list[Result], notes: list[str], context: core.QgsProcessingContext
) -> None:
    results = sorted(results, key=lambda result: result.style.order)
    # One map that covers the ground would hide the next, or tint it.
    backdrop = next((result for result in results if result.style.is_backdrop), None)
    group = Group(title)
    for place, result in enumerate(results):
        style, source = result.style, result.source
        name = result.name + style.suffix
        if isinstance(source, Path) and sum(each.name == name for each in results) > 1:
            name += " (raster)"
        details = core.QgsProcessingContext.LayerDetails(name, context.project(), name)
        details.forceName = True
        shown = result is backdrop if style.is_backdrop else style.is_shown
        details.setPostProcessor(Finisher(style, notes, (group, place, shown)))
        if isinstance(source, Path):
            details.layerTypeHint = core.QgsProcessingUtils.LayerHint.Raster
            context.addLayerToLoadOnCompletion(str(source), details)
        else:
            context.temporaryLayerStore().addMapLayer(source)
            context.addLayerToLoadOnCompletion(source.id(), details)
