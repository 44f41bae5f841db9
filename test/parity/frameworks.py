#!/usr/bin/env python3
"""Prints what PyTorch, OpenCV and Pillow make of noise, text and photos, for tenslet-parity to check.

    frameworks.py | build/bin/tenslet-parity /dev/stdin
    frameworks.py --sample > test/parity/recorded.txt

The installed Pillow decides whether the presets are pillow-* or pillow13-*. recorded.txt has both kinds: to a
run with Pillow 12, append the pillow13 lines of a run with Pillow 13.

A line holds: the preset, its options, the source (float, byte or a frame format), the channels, the
height and width of the input and of the output, a scale or 0, and then the input and the answer as
hexadecimal bytes, pixel by pixel. An answer of floats has their little-endian bytes. The options
`turn`, `box` and `warp` are followed by their numbers: degrees and mirroring, edges, or a matrix.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
import PIL.Image
import skimage.data
import torch

Pixels = np.ndarray[Any, Any]
Size = tuple[int, int]
YUV_FORMATS = ("nv12", "yuyv", "nv21", "i420", "uyvy")
SAMPLED_GEOMETRY = ("opencv-nearest", "opencv-linear", "pillow13-bicubic")


def opencv(flag: int, image: Pixels, size: Size, scale: float) -> Pixels:
    return cv2.resize(image, None if scale else size[::-1], fx=scale, fy=scale, interpolation=flag)


def pillow(method: int, image: Pixels, size: Size, scale: float) -> Pixels:
    return np.asarray(PIL.Image.fromarray(image).resize(size[::-1], method))


def pytorch(mode: str, image: Pixels, size: Size, scale: float, **options: bool) -> Pixels:
    batch = torch.from_numpy(np.atleast_3d(image)).permute(2, 0, 1)[None].contiguous()
    resized = torch.nn.functional.interpolate(batch, None if scale else size, scale or None, mode, **options)
    return resized[0].permute(1, 2, 0).numpy()


@dataclass(frozen=True)
class Preset:
    name: str
    resize: Callable[[Pixels, Size, float], Pixels]
    options: str = "plain"


def presets() -> Iterator[Preset]:
    for name in ("nearest", "linear", "cubic", "area"):
        yield Preset(f"opencv-{name}", partial(opencv, getattr(cv2, f"INTER_{name.upper()}")))
    for name in ("nearest", "bilinear", "bicubic", "lanczos"):
        version = "13" if name != "nearest" and int(PIL.__version__.split(".")[0]) >= 13 else ""
        yield Preset(f"pillow{version}-{name}", partial(pillow, PIL.Image.Resampling[name.upper()]))
    for name in ("nearest", "nearest-exact", "bilinear", "bicubic"):
        yield Preset(f"torch-{name}", partial(pytorch, name))
    for name in ("bilinear", "bicubic"):
        yield Preset(f"torch-{name}", partial(pytorch, name, antialias=True), "antialias")
        yield Preset(f"torch-{name}", partial(pytorch, name, align_corners=True), "corners")


def size_pairs(dice: random.Random, count: int) -> Iterator[tuple[Size, Size, float]]:
    """Small squares have the most ties, and long strips the most float error."""
    yield from [((480, 640), (224, 224), 0), ((448, 448), (224, 224), 0), ((64, 64), (128, 128), 0)]
    for number in range(count - 3):
        limits = [(24, 24), (100, 100), (6, 4000), (4000, 6)][number % 4]
        source, target = ((dice.randint(1, limits[0]), dice.randint(1, limits[1])) for _ in range(2))
        scale = dice.choice([0.3, 0.5, 0.7, 1.1, 1.5, 2, 2.6]) if number % 5 == 4 and min(source) > 3 else 0
        yield source, target, scale


@cache
def photos() -> list[Pixels]:
    return [skimage.data.astronaut(), skimage.data.coffee(), skimage.data.chelsea()]


def picture(noise: np.random.Generator, size: Size, kinds: int) -> Pixels:
    """Noise, black-and-white noise, black text on white, or a part of a photo: one of the first `kinds`."""
    kind = noise.integers(kinds)
    if kind < 2:
        levels = np.array([0, 255] if kind else range(256), np.uint8)
        return noise.choice(levels, (*size, 3))
    if kind == 2:
        page = np.full((*size, 3), 255, np.uint8)
        for row in range(6, size[0] + 12, 12):
            cv2.putText(page, "Sphinx of black quartz " * 40, (-row % 7, row), cv2.FONT_HERSHEY_PLAIN, 1, 0)
        return page
    photo = np.roll(photos()[noise.integers(3)], noise.integers(300, size=2), (0, 1))
    return np.pad(photo, [(0, size[0]), (0, size[1]), (0, 0)], "wrap")[: size[0], : size[1]].copy()


def line(preset: Preset, source: str, size: Size, scale: float, given: Pixels, answer: Pixels) -> str:
    height, width, channels = np.atleast_3d(answer).shape
    numbers = " ".join(map(str, (channels, *size, height, width, scale)))
    return (
        f"{preset.name} {preset.options} {source} {numbers} {given.tobytes().hex()} {answer.tobytes().hex()}"
    )


def image_lines(preset: Preset, colours: Pixels, is_grey: bool, to: Size, scale: float) -> Iterator[str]:
    scale = 0 if preset.name.startswith("pillow") else scale
    size, grey = colours.shape[:2], colours[..., 1].copy()
    yield line(preset, "float", size, scale, grey, preset.resize(grey.astype(np.float32), to, scale))
    image = grey if is_grey else colours
    yield line(preset, "byte", size, scale, image, preset.resize(image, to, scale))


def frame_line(noise: np.random.Generator, preset: Preset, source: str, size: Size, to: Size) -> str:
    """Most of this noise lies outside the RGB gamut."""
    height, width = (side + side % 2 for side in size)
    is_packed = source in ("yuyv", "uyvy")
    frame = noise.integers(0, 256, (height, width, 2) if is_packed else (height * 3 // 2, width), np.uint8)
    colours = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{source.upper()}"))
    return line(preset, source, (height, width), 0, frame, preset.resize(colours, to, 0))


def geometry_lines(noise: np.random.Generator, preset: Preset, colours: Pixels, to: Size) -> Iterator[str]:
    """Edges and matrices count sixteenths, so that `nearest` meets ties."""
    size = colours.shape[:2]
    framework, _, method = preset.name.partition("-")

    def listed(name: str, numbers: Any, answer: Pixels) -> str:
        options = ",".join([name, *map(str, np.ravel(numbers))])
        return line(replace(preset, options=options), "byte", size, 0, colours, answer)

    quarters, mirrors = noise.integers(4), noise.integers(2)
    turned = np.rot90(colours, -int(quarters))[:, :: -1 if mirrors else 1].copy()
    yield listed("turn", (90 * quarters, mirrors), preset.resize(turned, to, 0))

    ratios = np.maximum(noise.integers(8 * np.array(size), 16 * np.array(size) + 1) // to, 1) / 16
    top, left = noise.integers(16 * np.maximum(size - ratios * to, 0) + 1) / 16
    edges = (left, top, left + ratios[1] * to[1], top + ratios[0] * to[0])
    # The second box loses a row at most, but Pillow orders its passes by the size of the whole image.
    for box in edges, (0, 0, size[1], min(to[0] + 1, size[0])):
        if framework.startswith("pillow") and box[2] <= size[1] and box[3] <= size[0]:
            part = PIL.Image.fromarray(colours).resize(to[::-1], PIL.Image.Resampling[method.upper()], box)
            yield listed("box", box, np.asarray(part))
    if framework != "opencv" or method == "area":
        return
    flags = getattr(cv2, f"INTER_{method.upper()}") | cv2.WARP_INVERSE_MAP
    matrix = np.array([[ratios[1], 0, left + (ratios[1] - 1) / 2], [0, ratios[0], top + (ratios[0] - 1) / 2]])
    cv2.ipp.setUseIPP(False)  # It takes over some warps, and breaks their ties otherwise than OpenCV does.
    yield listed("box", edges, cv2.warpAffine(colours, matrix, to[::-1], flags=flags))
    matrix += noise.integers(1, 8, (2, 3)) / 16 * np.array([[0, 1, -8], [-1, 0, 8]])
    yield listed("warp", matrix, cv2.warpAffine(colours, matrix, to[::-1], flags=flags))
    if method != "nearest":
        matrix = np.vstack([matrix, [*noise.integers(8, size=2) / 1024, 1]])
        yield listed("warp", matrix, cv2.warpPerspective(colours, matrix, to[::-1], flags=flags))
    cv2.ipp.setUseIPP(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pairs", type=int, default=400, help="size pairs for each preset (400)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", action="store_true", help="only the few small pairs that the tests keep")
    arguments = parser.parse_args()

    pairs = list(size_pairs(random.Random(arguments.seed), arguments.pairs))
    if arguments.sample:  # The last has Pillow 13 filter along y first.
        pairs = [((4, 26), (3, 22), 0), ((4, 8), (5, 18), 0), ((3, 11), (4, 16), 1.5), ((23, 8), (9, 5), 0)]
    noise = np.random.default_rng(arguments.seed)
    print(f"# OpenCV {cv2.__version__}, IPP {cv2.ipp.useIPP()}; Pillow {PIL.__version__};", end=" ")
    print(f"PyTorch {torch.__version__}")
    for preset in presets():
        for number, (size, to, scale) in enumerate(pairs):
            colours = picture(noise, size, 3 if arguments.sample else 4)
            print(*image_lines(preset, colours, number % 3 == 2, to, scale), sep="\n")
            if number % 3 == 0 and (preset.name.startswith("opencv") or not arguments.sample):
                print(frame_line(noise, preset, YUV_FORMATS[number // 3 % 5], size, to))
            is_kept = number == 3 and preset.name in SAMPLED_GEOMETRY
            if preset.options == "plain" and (is_kept if arguments.sample else number % 4 < 2):
                print(*geometry_lines(noise, preset, colours, to), sep="\n")


if __name__ == "__main__":
    main()
