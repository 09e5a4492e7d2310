"""`kentron compress` beside pngquant, and `reduce_colors` beside Pillow."""

from __future__ import annotations

from functools import partial
from importlib.resources import files

import numpy as np
from PIL import Image

from harness import PIP_COMMAND, Feature, Inputs, Race, calls, driver, processes

PHOTOS = {
    "sklearn.datasets.images": ["china.jpg", "flower.jpg"],
    "skimage.data": ["astronaut.png", "chelsea.png", "coffee.png"],
}


def picture(inputs: Inputs) -> tuple[Image.Image, int, str]:
    """One small photo or nine side by side, a number of colors, and both as text."""
    paths = [str(files(package) / name) for package, names in PHOTOS.items() for name in names]
    across = 3 if inputs.large else 1
    width, height = inputs.about(200, 500), inputs.about(150, 400)
    image = Image.new("RGB", (across * width, across * height))
    for tile in range(across**2):
        photo = Image.open(inputs.source.rng.choice(paths)).resize((width, height))
        image.paste(photo, (tile % across * width, tile // across * height))
    colors = min(inputs.about(32, 200), 256)
    return image, colors, f"{image.width} x {image.height}, {colors}"


def compress(inputs: Inputs, dither: bool) -> Race:
    image, colors, shape = picture(inputs)
    source, out = inputs.folder / "source.png", inputs.folder / "out.png"
    image.save(source)

    def squared_error(_printed: str) -> float:
        result = np.asarray(Image.open(out).convert("RGB"), np.float32)
        return float(np.square(result - np.asarray(image)).mean())

    # Dithering adds error on purpose.
    runs = partial(processes, error=None if dither else squared_error)
    words = ["compress", source, "-k", colors, "--out", out, *["--dither"] * dither]
    ours = {"command": runs("kentron", *words), "pip's command": runs(*PIP_COMMAND, *words)}
    theirs = runs("pngquant", *["--nofs"] * (not dither), "--force", "-o", out, colors, source)
    return Race(shape, "pngquant", theirs, ours)


def in_memory(inputs: Inputs) -> Race:
    image, colors, shape = picture(inputs)
    samples = inputs.npy("samples", np.asarray(image, float).reshape(image.height, -1))
    theirs = calls(lambda _: image.quantize(colors))
    return Race(shape, "Pillow", theirs, {"C++": driver("palette", rows=samples, k=colors)})


FEATURES: dict[str, Feature] = {
    "palette": partial(compress, dither=False),
    "palette with dithering": partial(compress, dither=True),
    "palette in memory": in_memory,
}
