"""kentron compress, judged by what Pillow reads from its files."""

import io
import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from command import refusal, run, write

Pixels = NDArray[np.uint8]
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def photo() -> Image.Image:
    """Smooth, with thousands of colors and sides that fill no whole byte."""
    spots = np.random.default_rng(1).integers(256, size=(5, 6, 3), dtype=np.uint8)
    return Image.fromarray(spots).resize((101, 67), Image.Resampling.BICUBIC)


def drawing(colors: int, channels: int = 3) -> Image.Image:
    rng = np.random.default_rng(colors)
    palette = rng.integers(1, 256, size=(colors, channels), dtype=np.uint8)
    palette[:, 0] = rng.permutation(256)[:colors]
    return Image.fromarray(palette[rng.permutation(23 * 37).reshape(23, 37) % colors].squeeze())


def save(image: Image.Image, name: str = "in.png", **options: Any) -> str:
    image.save(name, **options)
    return name


def compress(source: str, *options: object) -> Any:
    return json.loads(run("compress", source, "--out", "out.png", "--json", *options).stdout)


def notes(source: str) -> str:
    return run("compress", source, "--out", "out.png").stderr.decode()


def rgba(path: str = "out.png") -> Pixels:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def psnr(first: Pixels, second: Pixels) -> float:
    def shown(pixels: Pixels) -> NDArray[np.float64]:
        alpha = pixels[..., 3:] / 255
        return np.stack([pixels[..., :3] * alpha + back * (1 - alpha) for back in (0, 255)])

    return float(10 * np.log10(255**2 / np.mean((shown(first) - shown(second)) ** 2)))


def chunks(path: str = "out.png") -> dict[bytes, bytes]:
    rest, found = Path(path).read_bytes()[8:], {}
    while rest:
        size = int.from_bytes(rest[:4], "big")
        found[rest[4:8]], rest = rest[8 : 8 + size], rest[12 + size :]
    return found


def png(width: int, height: int, depth: int, lines: bytes, interlaced: bool = False) -> str:
    """An RGB file of a kind that Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, interlaced)
    parts = [b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND"]
    framed = (struct.pack(">I", len(p) - 4) + p + struct.pack(">I", zlib.crc32(p)) for p in parts)
    return write("in.png", b"\x89PNG\r\n\x1a\n" + b"".join(framed))


@pytest.mark.parametrize(("k", "depth"), [(1, 1), (2, 1), (3, 2), (5, 4), (16, 4), (17, 8)])
def test_each_pixel_has_its_nearest_color_in_the_fewest_bits(k: int, depth: int) -> None:
    summary = compress(save(photo()), "-k", k)
    parts = chunks()
    assert list(parts) == [b"IHDR", b"PLTE", b"IDAT", b"IEND"]
    assert parts[b"IHDR"][8:10] == bytes([depth, 3])
    palette = np.frombuffer(parts[b"PLTE"], np.uint8).reshape(k, 3).astype(int)
    pixels = np.asarray(photo())
    nearest = ((pixels[:, :, None] - palette) ** 2).sum(axis=3).argmin(axis=2)
    assert np.array_equal(rgba()[..., :3], palette[nearest])
    assert summary["psnr"] == pytest.approx(psnr(rgba("in.png"), rgba()))
    assert summary["input_colors"] == len(np.unique(pixels.reshape(-1, 3), axis=0))
    assert summary["bytes"] == Path("out.png").stat().st_size


@pytest.mark.parametrize("k", [8, 256])
def test_it_beats_median_cut(k: int) -> None:
    source, theirs = save(photo()), save(photo().quantize(k), "theirs.png")
    assert compress(source, "-k", k)["psnr"] > psnr(rgba(source), rgba(theirs)) + 0.5


@pytest.mark.parametrize(
    ("image", "options"),
    [
        (drawing(256, 1), {}),
        (drawing(200, 2), {}),
        (drawing(256, 3), {}),
        (drawing(256, 4), {}),
        (drawing(9).convert("1"), {}),
        (drawing(9).quantize(9), {"transparency": bytes([255, 7, 200])}),
    ],
)
def test_few_colors_lose_nothing(image: Image.Image, options: dict[str, Any]) -> None:
    assert compress(save(image, **options), "--dither")["psnr"] is None
    assert np.array_equal(rgba(), rgba("in.png"))


def test_sixteen_bits_are_rounded() -> None:
    samples = np.random.default_rng(2).integers(2**16, size=(9, 11, 3)).astype(">u2")
    assert "16-bit" in notes(png(11, 9, 16, b"".join(b"\0" + row.tobytes() for row in samples)))
    assert np.array_equal(rgba()[..., :3], np.round(samples / 257))


def test_interlaced_rows_find_their_places() -> None:
    pixels = np.asarray(drawing(50))
    adam7 = zip("0040201", "0402010", "8884422", "8844221", strict=True)
    passes = [pixels[int(y) :: int(dy), int(x) :: int(dx)] for y, x, dy, dx in adam7]
    compress(png(37, 23, 8, b"".join(b"\0" + row.tobytes() for p in passes for row in p), True))
    assert np.array_equal(rgba()[..., :3], pixels)


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg(mode: str, progressive: bool) -> None:
    summary = compress(save(photo().convert(mode), "in.jpg", progressive=progressive), "-k", 32)
    assert summary["psnr"] == pytest.approx(psnr(rgba("in.jpg"), rgba()), abs=0.05)


@pytest.mark.parametrize("name", ["in.jpg", "in.png"])
@pytest.mark.parametrize("orientation", range(10))
def test_the_image_is_turned_upright_and_its_place_forgotten(name: str, orientation: int) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    compress(save(photo().convert("L").convert("RGB").resize((150, 140)), name, exif=exif))
    with Image.open(name) as stored:
        upright = np.asarray(ImageOps.exif_transpose(stored).convert("RGBA"))
    assert rgba().shape == upright.shape
    assert np.abs(rgba().astype(int) - upright).max() <= 1  # JPEG decoders may round apart
    assert list(chunks()) == [b"IHDR", b"PLTE", b"IDAT", b"IEND"]


@pytest.mark.parametrize("name", ["in.jpg", "in.png"])
def test_a_color_profile_is_kept_or_its_loss_is_told(name: str) -> None:
    compress(save(photo(), name, icc_profile=PROFILE))
    with Image.open("out.png") as written:
        assert written.info["icc_profile"] == PROFILE
    for_gray = PROFILE[:16] + b"GRAY" + PROFILE[20:]
    assert "profile is left out" in notes(save(photo().convert("L"), name, icc_profile=for_gray))
    assert b"iCCP" not in chunks()


def test_gamma_is_kept_and_text_is_not() -> None:
    extras = PngImagePlugin.PngInfo()
    extras.add(b"gAMA", struct.pack(">I", 100_000))
    extras.add_text("Comment", "private" * 1_500_000)  # beyond libpng's own limit on chunks
    compress(save(photo(), pnginfo=extras))
    assert list(chunks()) == [b"IHDR", b"gAMA", b"PLTE", b"IDAT", b"IEND"]
    assert chunks()[b"gAMA"] == chunks("in.png")[b"gAMA"]


def test_an_animation_is_told_of() -> None:
    assert "animated" in notes(save(photo(), save_all=True, append_images=[photo().rotate(9)]))


@pytest.mark.parametrize("options", [[], ["--dither"]])
def test_opaque_and_invisible_pixels_stay_so(options: list[str]) -> None:
    alpha = np.tile(np.clip(np.arange(101) * 5 - 100, 0, 255).astype(np.uint8), (67, 1))
    source = save(Image.fromarray(np.dstack([photo(), alpha])))
    summary = compress(source, "-k", 16, *options)
    ends = (alpha == 0) | (alpha == 255)
    assert np.array_equal(rgba()[..., 3][ends], alpha[ends])
    assert 255 not in chunks()[b"tRNS"]
    assert summary["psnr"] == pytest.approx(psnr(rgba(source), rgba()))


def test_dithering_keeps_the_tone_of_each_patch() -> None:
    source = save(Image.linear_gradient("L"))

    def tone_error(*options: str) -> float:
        compress(source, "-k", 4, *options)
        gaps = rgba()[48:208, :, 0] - rgba(source)[48:208, :, 0].astype(float)
        return float(np.abs(gaps.reshape(20, 8, 32, 8).mean(axis=(1, 3))).mean())

    assert tone_error("--dither") < 2 < 10 < tone_error()


def test_pipes_carry_the_image_and_stderr_the_summary() -> None:
    compress(save(photo(), "in.jpg", quality=10), "-k", 64)
    done = run("compress", "-", "-k", 64, "--out", "-", input=Path("in.jpg").read_bytes())
    assert done.stdout == Path("out.png").read_bytes()
    assert b"larger than the input" in done.stderr
    assert f"64 colors, {len(done.stdout):,} bytes".encode() in done.stderr


@pytest.mark.parametrize(
    "options", [{"format": "PNG"}, {"format": "JPEG"}, {"format": "JPEG", "progressive": True}]
)
def test_a_damaged_image_is_refused(options: dict[str, Any]) -> None:
    photo().save(buffer := io.BytesIO(), **options)
    whole = buffer.getvalue()
    for size in (20, len(whole) // 2, len(whole) - 30):
        assert "truncated" in refusal("compress", write("cut", whole[:size]), "--out", "out.png")
    holed = write("holed", whole[:-300] + whole[-100:])
    assert "damaged" in refusal("compress", holed, "--out", "out.png")


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("padding", [b"\0" * 2, b"\0" * 9, b"\0" * 5000, b" " * 64, b"\xff" * 64])
def test_padding_before_a_jpegs_end_changes_nothing(padding: bytes, progressive: bool) -> None:
    whole = Path(save(photo(), "in.jpg", progressive=progressive)).read_bytes()
    padded = whole[:-2] + padding + whole[-2:]
    plain, same = (run("compress", "-", "--out", "-", input=j).stdout for j in (whole, padded))
    assert plain == same
    left_over = write("long.jpg", whole[:-2] + bytes(range(1, 99)) + whole[-2:])
    assert "damaged" in refusal("compress", left_over, "--out", "out.png")


def test_an_outsize_image_is_refused_from_its_header() -> None:
    jpeg = bytearray(Path(save(photo(), "in.jpg", progressive=True)).read_bytes())
    sides = jpeg.index(b"\xff\xc2") + 5
    jpeg[sides : sides + 4] = struct.pack(">HH", 60_000, 60_000)
    for source in (png(60_000, 60_000, 8, b"\0"), write("in.jpg", bytes(jpeg))):
        line = refusal("compress", source, "--out", "out.png")
        assert "60000 x 60000 pixels; the limit is 250 million" in line


def test_other_files_and_bad_options_are_refused() -> None:
    source = save(photo())
    assert "not a PNG or JPEG" in refusal("compress", save(photo(), "a.gif"), "--out", "out.png")
    assert "empty" in refusal("compress", write("a.png", ""), "--out", "out.png")
    assert "1 to 256" in refusal("compress", source, "-k", 257, "--out", "out.png", status=2)
    assert "name it .png" in refusal("compress", source, "--out", "out.jpg", status=2)
    assert "overwrite" in refusal("compress", source, "--out", source, status=2)
