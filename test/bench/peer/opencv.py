"""OpenCV's OpenCL path, with a batch as one tall image and every buffer allocated beforehand.

Each function takes a workload's inputs and returns its launch, and a function that fetches the result in the
shape of PyTorch's. Normalised outputs are three f32 planes, since OpenCV writes f16 on a device only through
an extension that NVIDIA's driver lacks.
"""

import os
from collections.abc import Callable, Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from peer import camera

Prepared = tuple[Callable[[], object], Callable[[], Tensor]]
Rectangle = tuple[int, int, int, int]
finish = cv2.ocl.finish


def select_device(device: str) -> None:
    os.environ["OPENCV_OPENCL_DEVICE"] = "NVIDIA:GPU:0" if device == "cuda" else ":CPU:0"
    os.environ["OPENCV_OPENCL_RAISE_ERROR"] = "1"  # A failed launch would otherwise be redone on the host.
    cv2.ocl.setUseOpenCL(True)
    if not cv2.ocl.useOpenCL():
        raise RuntimeError(
            f"OpenCV finds no OpenCL device {os.environ['OPENCV_OPENCL_DEVICE']}; "
            "if there are several ICD loaders, name the right one in OPENCV_OPENCL_RUNTIME"
        )


def upload(tensor: Tensor) -> cv2.UMat:
    return cv2.UMat(tensor.contiguous().cpu().numpy())


def tall_rgb(frames: Tensor) -> cv2.UMat:
    return upload(frames.permute(0, 2, 3, 1).flatten(0, 1))


def view(image: cv2.UMat, rectangle: Rectangle) -> cv2.UMat:
    x, y, width, height = rectangle
    return cv2.UMat(image, (y, y + height), (x, x + width))


def transpose(matrix: Tensor) -> Prepared:
    source = upload(matrix)
    output = cv2.transpose(source)
    return lambda: cv2.transpose(source, output), lambda: torch.from_numpy(output.get())


def double_planes(planes: Tensor, interpolation: int) -> Prepared:
    batch, features, height, width = planes.shape
    as_bits = planes.dtype == torch.float16
    source = upload((planes.view(torch.int16) if as_bits else planes).view(-1, width))
    size = 2 * width, 2 * height * batch * features
    output = cv2.resize(source, size, interpolation=interpolation)
    return (
        lambda: cv2.resize(source, size, output, interpolation=interpolation),
        lambda: torch.from_numpy(output.get()).view(planes.dtype).view(batch, features, 2 * height, -1),
    )


def resize_rgb(frames: Tensor) -> Prepared:
    source, size = tall_rgb(frames), (1280, 720 * len(frames))
    output = cv2.resize(source, size)
    return (
        lambda: cv2.resize(source, size, output),
        lambda: torch.from_numpy(output.get()).view(-1, 720, 1280, 3).permute(0, 3, 1, 2),
    )


def network_input(rgb: cv2.UMat, regions: Sequence[Rectangle], height: int, side: int) -> Prepared:
    """Resizes each region to `side` × `height`, centred in a square, and normalises all squares at once."""
    canvas = cv2.UMat(np.full((len(regions) * side, side, 3), np.round(camera.MEAN), np.uint8))
    pairs = [
        (view(rgb, region), view(canvas, (0, i * side + (side - height) // 2, side, height)))
        for i, region in enumerate(regions)
    ]
    planes = [cv2.UMat(len(regions) * side, side, cv2.CV_8UC1) for _ in range(3)]
    outputs = [cv2.UMat(len(regions) * side, side, cv2.CV_32FC1) for _ in range(3)]

    def launch() -> None:
        for source, place in pairs:
            cv2.resize(source, (side, height), place)
        cv2.split(canvas, planes)
        for plane, output, mean, scale in zip(planes, outputs, camera.MEAN, camera.SCALE, strict=True):
            cv2.addWeighted(plane, scale, plane, 0, -mean * scale, output, cv2.CV_32F)

    return launch, lambda: torch.stack([torch.from_numpy(o.get()).view(-1, side, side) for o in outputs], 1)


def from_nv12(luma: Tensor, chroma: Tensor, rest: Callable[[cv2.UMat], Prepared]) -> Prepared:
    width = luma.shape[-1]
    source = upload(torch.cat([luma.view(-1, width), chroma.view(-1, width)]))
    rgb = cv2.cvtColor(source, cv2.COLOR_YUV2RGB_NV12)
    launch_rest, fetch = rest(rgb)
    return lambda: (cv2.cvtColor(source, cv2.COLOR_YUV2RGB_NV12, rgb), launch_rest()), fetch


def letterbox(rgb: cv2.UMat, batch: int) -> Prepared:
    return network_input(rgb, [(0, 720 * i, 1280, 720) for i in range(batch)], 360, 640)


def crops(rgb: cv2.UMat) -> Prepared:
    return network_input(rgb, camera.REGIONS, camera.CROP_SIZE, camera.CROP_SIZE)


WORKLOADS: dict[str, Callable[..., Prepared]] = {
    "permute-odd-matrix": transpose,
    "resample-nearest": lambda planes: double_planes(planes, cv2.INTER_NEAREST),
    "resample-linear": lambda planes: double_planes(planes, cv2.INTER_LINEAR),
    "resample-rgb": resize_rgb,
    "fused-letterbox": lambda frames, *_: letterbox(tall_rgb(frames), len(frames)),
    "camera-nv12": lambda luma, chroma, *_: from_nv12(luma, chroma, lambda rgb: letterbox(rgb, len(luma))),
    "camera-crops": lambda luma, chroma, *_: from_nv12(luma, chroma, crops),
}
