"""What QGIS draws."""

from qgis import core
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QColor


def draw(layers, extent, size, crs):
    settings = core.QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(crs)
    settings.setExtent(extent)
    settings.setOutputSize(QSize(*size))
    settings.setBackgroundColor(QColor(0, 0, 0, 0))
    job = core.QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage()


def cell_colours(layer):
    """Red, green, blue and alpha for each cell of a raster."""
    import numpy as np

    size = layer.width(), layer.height()
    image = draw([layer], layer.extent(), size, layer.crs())
    image = image.convertToFormat(image.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits().asstring(4 * size[0] * size[1]), np.uint8)
    return pixels.reshape(size[1], size[0], 4).astype(int)


def feature_colours(layer):
    """Each feature, with the colour of its topmost stroke or fill; or with None, if undrawn."""
    context = core.QgsRenderContext()
    renderer = layer.renderer().clone()
    renderer.startRender(context, layer.fields())
    found = []
    for feature in layer.getFeatures():
        context.expressionContext().setFeature(feature)
        symbols = renderer.symbolsForFeature(feature, context)
        found.append((feature, symbols[-1].symbolLayers()[-1].color().name() if symbols else None))
    renderer.stopRender(context)
    return found
