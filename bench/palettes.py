"""Compare `kentron compress` with `pngquant --nofs`: PSNR, the time of the whole process, and size.

Each image is first saved as a plain PNG, the only format that pngquant reads. PSNR is measured here
from the files, over a black and over a white background.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SAMPLES = {
    "sklearn.datasets.images": ["china.jpg", "flower.jpg"],
    "skimage.data": ["astronaut.png", "chelsea.png", "coffee.png", "retina.jpg", "logo.png"],
}
LEAST_GAIN_DB = 0.1


@dataclass(frozen=True)
class Result:
    psnr: float
    seconds: float
    size: int


def over_black_and_white(path: Path) -> NDArray[np.float32]:
    pixels = np.asarray(Image.open(path).convert("RGBA"), np.float32)
    over_black = pixels[..., :3] * (pixels[..., 3:] / 255)
    return np.stack([over_black, over_black + (255 - pixels[..., 3:])])


def seconds_for(command: list[str], cpu: bool) -> float:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - began


def measure(
    command: list[str], out: Path, original: NDArray[np.float32], args: argparse.Namespace
) -> Result:
    seconds = min(seconds_for(command, args.cpu) for _ in range(args.repeats))
    error = np.square(over_black_and_white(out) - original).mean(dtype=np.float64)
    # A floor on the error lets two lossless results compare as equal.
    return Result(10 * np.log10(255**2 / max(error, 1e-5)), seconds, out.stat().st_size)


def compare(image: Path, folder: Path, args: argparse.Namespace) -> int:
    """Print a line for each k, and return how many miss the goal."""
    source, out = folder / "source.png", folder / "out.png"
    opened = Image.open(image)
    plain = opened.convert("RGBA" if opened.has_transparency_data else "RGB")
    plain.info.clear()  # pngquant would convert from a color profile
    plain.save(source)
    original = over_black_and_white(source)
    misses = 0
    for k in args.k:
        ours, theirs = (
            measure([*command, str(source)], out, original, args)
            for command in (
                ["kentron", "compress", "-k", str(k), "--out", str(out)],
                ["pngquant", "--nofs", "--force", "--output", str(out), str(k)],
            )
        )
        gain = ours.psnr - theirs.psnr
        missed = (gain < LEAST_GAIN_DB and theirs.psnr < 90) or ours.seconds > theirs.seconds
        misses += int(missed)
        print(
            f"| {image.name} | {plain.width} x {plain.height} | {k} "
            f"| {ours.psnr:.2f} | {gain:+.2f} "
            f"| {ours.seconds:.3f} | {theirs.seconds / ours.seconds:.1f}x "
            f"| {ours.size / theirs.size:.2f} | {'missed' if missed else ''} |",
            flush=True,
        )
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="*", type=Path, help="the default is seven samples")
    parser.add_argument("-k", type=int, nargs="+", default=[8, 16, 32, 64, 128, 256])
    parser.add_argument("--repeats", type=int, default=3, help="a time is the best of this many")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, not time on the clock")
    args = parser.parse_args()
    images = args.images or [
        Path(str(files(package) / name)) for package, names in SAMPLES.items() for name in names
    ]
    heads = ["Image", "Pixels", "k", "PSNR", "Gain, dB", "Seconds", "Speed", "Size ratio", "Goal"]
    print(f"| {' | '.join(heads)} |\n{'| --- ' * len(heads)}|")
    with tempfile.TemporaryDirectory() as scratch:
        misses = sum(compare(image, Path(scratch), args) for image in images)
    print(f"\n{misses} of {len(images) * len(args.k)} miss {LEAST_GAIN_DB} dB more in no more time")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
