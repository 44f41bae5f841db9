"""The workloads of tenslet-bench, written in PyTorch.

A feature-blocked tensor is given as the channels-last tensor with the same bytes. Where PyTorch has no 8-bit
kernel, the work goes through a float type. Where there is more than one good way to write a workload, each is
listed, and a peer is credited with its fastest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from peer import camera

u8, i8, i16, i32, i64 = torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64
f16, f32 = torch.float16, torch.float32
PLANAR, INTERLEAVED = torch.contiguous_format, torch.channels_last


@dataclass(frozen=True)
class Random:
    """A random tensor. A small one keeps at most `small_batch` of its first extent."""

    dtype: torch.dtype
    shape: tuple[int, ...]
    layout: torch.memory_format = PLANAR
    small_batch: int = 2

    def __call__(self, device: str, small: bool) -> Tensor:
        shape = (min(self.shape[0], self.small_batch), *self.shape[1:]) if small else self.shape
        tensor = torch.empty(shape, dtype=self.dtype, device=device, memory_format=self.layout)
        if self.dtype.is_floating_point:
            return tensor.uniform_(-1, 1)
        return tensor.random_(*{u8: (0, 256), i8: (-128, 128)}.get(self.dtype, (-4096, 4096)))


@dataclass(frozen=True)
class Constant:
    values: tuple

    def __call__(self, device: str, small: bool) -> Tensor:
        return torch.tensor(self.values, dtype=f32, device=device)


@dataclass(frozen=True)
class Pooling:
    """A pooling, as a function for PyTorch and as a description for cuDNN. Averages leave the padding out."""

    maximum: bool
    window: tuple[int, ...]
    stride: int
    pad: int

    def __call__(self, x: Tensor) -> Tensor:
        if not self.maximum:
            return F.avg_pool2d(x, self.window, self.stride, self.pad, count_include_pad=False)
        pool = F.max_pool3d if len(self.window) == 3 else F.max_pool2d
        return pool(x.half() if x.dtype == i8 else x, self.window, self.stride, self.pad).to(x.dtype)


class Form:
    """One way to write a workload, and the peers that run it."""

    def __init__(
        self,
        id: str,
        function: Callable[..., Tensor],
        *inputs: Random | Constant,
        peers: tuple[str, ...] = ("pytorch", "compiled"),
    ) -> None:
        self.id, self.function, self.inputs, self.peers = id, function, inputs, peers

    def make_inputs(self, device: str, small: bool) -> list[Tensor]:
        return [make(device, small) for make in self.inputs]


WITH_CUDNN = ("pytorch", "compiled", "cudnn")
WITH_OPENCV = ("pytorch", "compiled", "opencv")
NORMALIZATION = Constant(camera.MEAN), Constant(camera.SCALE)
MAX_3X3 = Pooling(True, (3, 3), 2, 1)


def conversions() -> Iterator[Form]:
    yield Form("convert-f32-f16", lambda x: x.to(f16), Random(f32, (64, 256, 56, 56)))
    yield Form("convert-f16-f32", lambda x: x.to(f32), Random(f16, (64, 256, 56, 56)))
    yield Form("convert-u8-i16-shift", lambda x: x.to(i16) << 4, Random(u8, (16, 3, 1080, 1920)))
    yield Form(
        "convert-i32-u8-saturate", lambda x: (x >> 3).clamp_(0, 255).to(u8), Random(i32, (64, 256, 56, 56))
    )


def permutations() -> Iterator[Form]:
    def by(*order: int) -> Callable[[Tensor], Tensor]:
        return lambda x: x.permute(order).contiguous()

    yield Form("permute-to-channels-last", by(0, 2, 3, 1), Random(f32, (64, 256, 56, 56)))
    yield Form("permute-to-channels-first", by(0, 3, 1, 2), Random(f16, (128, 56, 56, 256)))
    yield Form("permute-rgb-to-planes", by(0, 3, 1, 2), Random(u8, (32, 1080, 1920, 3)))
    yield Form("permute-heads", by(0, 2, 1, 3), Random(f16, (16, 2048, 32, 128)))
    yield Form("permute-odd-matrix", by(1, 0), Random(f32, (8191, 8193), small_batch=63), peers=WITH_OPENCV)
    yield Form("permute-pixel-shuffle", by(0, 1, 4, 2, 5, 3), Random(f16, (16, 64, 2, 2, 128, 128)))
    yield Form("permute-reverse-5d", by(4, 3, 2, 1, 0), Random(i64, (24, 30, 36, 28, 40)))

    yield Form(
        "reorder-to-fsv16",
        lambda x: x.to(f16, memory_format=INTERLEAVED),
        Random(f32, (64 * 16, 16, 56, 56)),
    )
    yield Form("reorder-from-fsv32", by(0, 1, 4, 2, 3), Random(i8, (256, 8, 56, 56, 32)))
    yield Form("reorder-to-bsv16", by(0, 2, 4, 5, 1, 3), Random(f16, (8, 16, 16, 16, 56, 56)))
    yield Form(
        "reorder-normalize", camera.normalize, Random(u8, (16, 3, 1080, 1920), INTERLEAVED), *NORMALIZATION
    )


def resamplings() -> Iterator[Form]:
    def to(*size: int, mode: str = "bilinear", **options: bool) -> Callable[[Tensor], Tensor]:
        return lambda x: F.interpolate(x, size, mode=mode, **options)

    def interleaved(resize: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        return lambda x: resize(x).contiguous(memory_format=INTERLEAVED)

    def through_float(resize: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        return lambda x: resize(x.float()).round_().to(u8, memory_format=INTERLEAVED)

    nearest = to(128, 128, mode="nearest")
    frames = Random(u8, (32, 3, 1080, 1920), INTERLEAVED)
    yield Form("resample-nearest", nearest, Random(f16, (32, 256, 64, 64)), peers=WITH_OPENCV)
    yield Form("resample-nearest-fsv16", interleaved(nearest), Random(u8, (64 * 16, 16, 64, 64), INTERLEAVED))
    yield Form("resample-linear", to(128, 128), Random(f32, (16, 256, 64, 64)), peers=WITH_OPENCV)
    yield Form("resample-linear-byxf", interleaved(to(128, 128)), Random(f16, (32, 256, 64, 64), INTERLEAVED))
    yield Form("resample-corners", to(513, 513, align_corners=True), Random(f32, (16, 21, 65, 65)))
    yield Form("resample-cubic", to(1080, 1920, mode="bicubic"), Random(f32, (16, 3, 540, 960)))
    yield Form("resample-rgb", through_float(to(720, 1280)), frames, peers=WITH_OPENCV)
    yield Form("resample-antialias", through_float(to(224, 224, antialias=True)), frames)
    yield Form("resample-trilinear", to(128, 128, 128, mode="trilinear"), Random(f16, (2, 32, 64, 64, 64)))


def poolings() -> Iterator[Form]:
    def global_average(x: Tensor) -> Tensor:
        return x.mean((2, 3), keepdim=True)

    def rows_then_columns(x: Tensor) -> Tensor:
        return F.max_pool2d(F.max_pool2d(x, (1, 13), 1, (0, 6)), (13, 1), 1, (6, 0))

    pooling = partial(Form, peers=WITH_CUDNN)
    small_planes, wide = Random(f16, (1024, 2048, 7, 7)), Random(f16, (256, 512, 20, 20))
    yield pooling("pool-max", MAX_3X3, Random(f32, (64, 64, 112, 112)))
    yield pooling("pool-max-byxf", MAX_3X3, Random(f16, (128, 64, 112, 112), INTERLEAVED))
    yield pooling("pool-max-fsv16", MAX_3X3, Random(i8, (256 * 4, 16, 112, 112), INTERLEAVED))
    yield pooling("pool-average", Pooling(False, (3, 3), 1, 1), Random(f16, (256, 288, 35, 35)))
    yield Form("pool-global-small", global_average, small_planes)
    yield Form("pool-global-small", Pooling(False, (7, 7), 1, 0), small_planes, peers=("pytorch", "cudnn"))
    yield Form("pool-global-large", global_average, Random(f32, (2, 32, 1024, 1024), small_batch=1))
    yield pooling(
        "pool-max-3d", Pooling(True, (2, 2, 2), 2, 0), Random(f16, (2, 32, 128, 128, 128), PLANAR, 1)
    )
    yield pooling("pool-max-wide", Pooling(True, (13, 13), 1, 6), wide)
    yield Form("pool-max-wide", rows_then_columns, wide)


def fusions() -> Iterator[Form]:
    yield Form(
        "fused-letterbox",
        camera.letterbox,
        Random(u8, (64, 3, 720, 1280), INTERLEAVED),
        *NORMALIZATION,
        peers=WITH_OPENCV,
    )
    yield Form(
        "fused-pyramid",
        lambda x, lateral: F.interpolate(x, (128, 128), mode="nearest").add_(lateral).relu_(),
        Random(f16, (16, 256, 64, 64)),
        Random(f16, (16, 256, 128, 128)),
    )
    yield Form(
        "fused-pool-quantize",
        lambda x: MAX_3X3(x).mul_(100).round_().clamp_(0, 127).to(i8),
        Random(f16, (128, 64, 112, 112), INTERLEAVED),
    )
    yield Form(
        "camera-nv12",
        lambda luma, chroma, mean, scale: camera.letterbox(camera.nv12_to_rgb(luma, chroma), mean, scale),
        Random(u8, (64, 720, 1280)),
        Random(u8, (64, 360, 640, 2)),
        *NORMALIZATION,
        peers=WITH_OPENCV,
    )
    yield Form(
        "camera-crops",
        camera.crops,
        Random(u8, (1, 2160, 3840)),
        Random(u8, (1, 1080, 1920, 2)),
        Constant(camera.REGIONS),
        *NORMALIZATION,
        peers=WITH_OPENCV,
    )


def rows() -> Iterator[Form]:
    def per_feature(count: int) -> tuple[Random, Random]:
        return Random(f16, (count,), small_batch=count), Random(f16, (count,), small_batch=count)

    def group_norm(x: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return F.silu(F.group_norm(x, 32, scale, bias), inplace=True).contiguous(memory_format=INTERLEAVED)

    classes, scores = Random(f16, (16, 21, 512, 512)), Random(f16, (128, 12, 197, 197))
    yield Form(
        "rows-layer-norm",
        lambda x, scale, bias: F.layer_norm(x, (768,), scale, bias),
        Random(f16, (512, 197, 768)),
        *per_feature(768),
    )
    yield Form(
        "rows-group-norm", group_norm, Random(f16, (16, 256, 128, 128), INTERLEAVED), *per_feature(256)
    )
    yield Form("rows-softmax", lambda x: x.softmax(-1), scores)
    yield Form("rows-softmax-features", lambda x: x.softmax(1), classes)
    yield Form("rows-argmax-features", lambda x: x.argmax(1, keepdim=True), classes)
    yield Form(
        "rows-broadcast", torch.mul, Random(f16, (64, 256, 56, 56), INTERLEAVED), Random(f16, (64, 256, 1, 1))
    )
    yield Form(
        "rows-concat",
        lambda *parts: torch.cat(parts, 1),
        *(Random(f16, (32, features, 80, 80), INTERLEAVED) for features in (128, 64, 64, 64)),
    )
    yield Form("rows-compare", torch.lt, scores, scores)


def convolutions() -> Iterator[Form]:
    """PyTorch hands these to cuDNN itself, except where its own depthwise kernel is the faster."""
    layers = [  # id, function, input features and size, weights
        ("conv-stem", partial(F.conv2d, stride=2, padding=3), 3, 224, (64, 3, 7, 7)),
        ("conv-3x3-early", partial(F.conv2d, padding=1), 64, 56, (64, 64, 3, 3)),
        ("conv-3x3-late", partial(F.conv2d, padding=1), 256, 14, (256, 256, 3, 3)),
        ("conv-3x3-stride", partial(F.conv2d, stride=2, padding=1), 128, 56, (128, 128, 3, 3)),
        ("conv-1x1", partial(F.conv2d), 256, 14, (1024, 256, 1, 1)),
        ("conv-depthwise", partial(F.conv2d, padding=1, groups=144), 144, 56, (144, 1, 3, 3)),
        ("deconv-4x4", partial(F.conv_transpose2d, stride=2, padding=1), 256, 32, (256, 128, 4, 4)),
    ]
    for id, function, features, size, weights in layers:
        for name, dtype in (("f32", f32), ("f16", f16)):
            for layout in (PLANAR, INTERLEAVED):
                yield Form(
                    f"{id}-{name}",
                    function,
                    Random(dtype, (64, features, size, size), layout, small_batch=1),
                    Random(dtype, weights, layout, small_batch=weights[0]),
                    peers=("cudnn",),
                )


def products() -> Iterator[Form]:
    """cuBLAS has other kernels for transposed weights, and in i8 it has no fast ones for the others."""
    sizes = {
        "square": (4096, 4096, 4096),
        "widen": (12608, 768, 3072),
        "narrow": (12608, 3072, 768),
        "thin": (200704, 96, 384),
        "one": (197, 768, 3072),
    }
    product = partial(Form, peers=("pytorch",))
    for size, (rows, depth, columns) in sizes.items():
        for name, dtype in (("f32", f32), ("f16", f16), ("i8", i8)):
            multiply = torch._int_mm if dtype == i8 else torch.mm
            left = Random(dtype, (rows, depth), small_batch=32)
            for id in [f"matmul-{size}-{name}", *([f"matmul-tensors-{name}"] if size == "square" else [])]:
                if dtype != i8:
                    yield product(id, multiply, left, Random(dtype, (depth, columns), small_batch=depth))
                yield product(
                    id,
                    lambda x, weights, multiply=multiply: multiply(x, weights.t()),
                    left,
                    Random(dtype, (columns, depth), small_batch=columns),
                )
    heads = Random(f16, (64, 12, 197, 64))
    yield product("matmul-scores-f16", lambda x, y: x @ y.mT, heads, heads)


def attentions() -> Iterator[Form]:
    """By PyTorch's own choice of back end, and by each that takes f16."""

    def prefer(back_end: SDPBackend, *inputs: Tensor) -> Tensor:
        with sdpa_kernel([back_end, SDPBackend.MATH], set_priority=True):
            return F.scaled_dot_product_attention(*inputs)

    for id, side in (
        ("attention-vit", Random(f16, (64, 12, 197, 64))),
        ("attention-long", Random(f16, (8, 6, 1370, 64))),
        ("attention-windows", Random(f16, (4096, 3, 49, 32))),
        ("attention-one", Random(f32, (1, 12, 197, 64))),
    ):
        yield Form(id, F.scaled_dot_product_attention, side, side, side, peers=("pytorch",))
        if side.dtype == f16:
            for back_end, peer in (
                (SDPBackend.FLASH_ATTENTION, "pytorch"),
                (SDPBackend.EFFICIENT_ATTENTION, "pytorch"),
                (SDPBackend.CUDNN_ATTENTION, "cudnn"),
            ):
                yield Form(id, partial(prefer, back_end), side, side, side, peers=(peer,))


FORMS = [
    *conversions(),
    *permutations(),
    *resamplings(),
    *poolings(),
    *fusions(),
    *rows(),
    *convolutions(),
    *products(),
    *attentions(),
]
