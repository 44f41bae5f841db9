"""The jobs of images.cpp. An image is (batch, height, width, channels)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Pixels = np.ndarray[Any, Any]
Size = tuple[int, int]
HALF_HD, HD, FULL_HD = (540, 960), (720, 1280), (1080, 1920)


@dataclass(frozen=True)
class Job:
    name: str
    batch: int
    size: Size
    to: Size
    filter: str = "linear"
    channels: int = 3
    antialias: bool = False
    # "resize" keeps the type, "tensor" gives f32 planes from 0 to 1, and "nv12" converts colours.
    work: str = "resize"
    type: str = "uint8"

    def input_shape(self, batch: int) -> tuple[int, ...]:
        height, width = self.size
        return (
            (batch, height * 3 // 2, width, 1)
            if self.work == "nv12"
            else (batch, height, width, self.channels)
        )

    def output(self, batch: int) -> Pixels:
        if self.work == "tensor":
            return np.zeros((batch, self.channels, *self.to), np.float32)
        return np.zeros((batch, *self.to, self.channels), self.type)


@dataclass(frozen=True)
class Form:
    """One way in which a peer does a job, on buffers that it already holds."""

    peer: str
    launch: Callable[[], object]
    fetch: Callable[[], Pixels]


JOBS = (
    Job("rgb-down-linear", 32, FULL_HD, HD),
    Job("rgb-down-cubic", 32, FULL_HD, HD, "cubic"),
    Job("rgb-down-nearest", 32, FULL_HD, HD, "nearest"),
    Job("rgb-down-area", 32, FULL_HD, (360, 640), "area"),
    Job("rgb-half-linear", 32, FULL_HD, HALF_HD),
    Job("rgb-up-linear", 24, HD, FULL_HD),
    Job("rgb-up-cubic", 32, HALF_HD, FULL_HD, "cubic"),
    Job("rgb-pillow-bilinear", 32, FULL_HD, (224, 224), antialias=True),
    Job("rgb-pillow-bicubic", 256, (375, 500), (256, 341), "cubic", antialias=True),
    Job("rgb-pillow-lanczos", 8, (2160, 3840), FULL_HD, "lanczos", antialias=True),
    Job("rgba-down-linear", 24, FULL_HD, HD, channels=4),
    Job("grey-down-linear", 96, FULL_HD, HD, channels=1),
    Job("grey-up-cubic", 96, HALF_HD, FULL_HD, "cubic", channels=1),
    Job("float-down-linear", 8, FULL_HD, HD, type="float32"),
    Job("rgb-to-tensor", 32, FULL_HD, (640, 640), work="tensor"),
    Job("nv12-to-rgb", 32, FULL_HD, FULL_HD, work="nv12"),
)
