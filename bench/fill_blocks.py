"""`mulbul fill --memory` on a 30,000² mosaic, against the same command in memory."""

import time

import numpy as np
import rasterio
from fill_files import COMPRESSIONS
from measure import MULBUL, SCRATCH, agree, heading, output_of, peak_megabytes, row
from terrains import mirrored

SIDE, TILE = 30_000, 6000
PLACES = [(x, y) for y in range(0, SIDE, TILE) for x in range(0, SIDE, TILE)]
MOSAIC = SCRATCH / "mosaic.vrt"


def write_mosaic() -> None:
    """Mirrored lidar, with each tile at another height."""
    heights = mirrored("Slovenia lidar", TILE)
    layout = {"height": TILE, "width": TILE, "count": 1, "dtype": "float32", "tiled": True}
    sources = ""
    for x, y in PLACES:
        tile = SCRATCH / f"tile_{x}_{y}.tif"
        place = rasterio.Affine(1, 0, x, 0, -1, SIDE - y)
        with rasterio.open(tile, "w", transform=place, **layout, **COMPRESSIONS["deflate"]) as file:
            file.write(heights + np.float32((x + 2 * y) // TILE % 5), 1)
        size = f'xSize="{TILE}" ySize="{TILE}"'
        sources += (
            f"<SimpleSource><SourceFilename>{tile}</SourceFilename>"
            f'<SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{x}" yOff="{y}" {size}/>'
            "</SimpleSource>"
        )
    MOSAIC.write_text(
        f'<VRTDataset rasterXSize="{SIDE}" rasterYSize="{SIDE}">'
        f"<GeoTransform>0,1,0,{SIDE},0,-1</GeoTransform>"
        f'<VRTRasterBand dataType="Float32" band="1">{sources}</VRTRasterBand></VRTDataset>'
    )


def main() -> None:
    write_mosaic()
    heading("30,000² float32, file to file", "Seconds", "Against in memory", "Peak MiB")
    outputs = {"In memory": SCRATCH / "whole.tif", "`--memory 512MiB`": SCRATCH / "blocks.tif"}
    seconds: list[float] = []
    for (name, out), options in zip(outputs.items(), ([], ["--memory", "512MiB"]), strict=True):
        out.unlink(missing_ok=True)
        start = time.perf_counter()
        peak = peak_megabytes(MULBUL, "fill", MOSAIC, out, "--quiet", *options) * 1e6 / 2**20
        seconds.append(time.perf_counter() - start)
        row([name, f"{seconds[-1]:.1f}", f"{seconds[-1] / seconds[0]:.2f}×", f"{peak:.0f}"])
    sums = output_of("cksum", *outputs.values()).split()
    agree("the two files", sums[:2] == sums[3:5])
    for path in (*outputs.values(), *SCRATCH.glob("tile_*.tif")):
        path.unlink()


if __name__ == "__main__":
    main()
