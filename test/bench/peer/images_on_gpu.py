"""CV-CUDA and NPP, from the wheels cvcuda-cu13 and nvidia-npp. PyTorch holds their buffers."""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import distribution

import cvcuda
import torch
from torch import Tensor

from peer.images import Form, Job, Pixels

finish = torch.cuda.synchronize
NPP_FILTERS = {"nearest": 1, "linear": 2, "cubic": 4, "area": 8}


def structure(**members: tuple[type, int]) -> ctypes.Structure:
    """A C struct to pass by value, from each member's type and value."""
    fields = [(name, kind) for name, (kind, _) in members.items()]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})(
        *(value for _, value in members.values())
    )


@cache
def npp_geometry() -> ctypes.CDLL:
    folder = distribution("nvidia-npp").locate_file("nvidia/cu13/lib")
    ctypes.CDLL(f"{folder}/libnppc.so.13", ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(f"{folder}/libnppig.so.13")


def npp_resize(job: Job, source: Tensor, output: Tensor) -> Callable[[], None]:
    """The batch as one tall image, which takes a single launch."""
    number, card = ctypes.c_int, torch.cuda.get_device_properties(0)
    default_stream = structure(
        stream=(ctypes.c_void_p, 0),
        device=(number, 0),
        processors=(number, card.multi_processor_count),
        threads_in_processor=(number, card.max_threads_per_multi_processor),
        threads_in_block=(number, 1024),
        shared_bytes=(ctypes.c_size_t, card.shared_memory_per_block),
        major=(number, card.major),
        minor=(number, card.minor),
        flags=(number, 0),
        reserved=(number, 0),
    )
    arguments: list[object] = []
    for image in (source, output):
        size = {"width": (number, image.shape[2]), "height": (number, image.shape[0] * image.shape[1])}
        whole = structure(x=(number, 0), y=(number, 0), **size)
        arguments += [ctypes.c_void_p(image.data_ptr()), image[0, 0].nbytes, structure(**size), whole]
    resize = getattr(
        npp_geometry(), f"nppiResize_{'8u' if job.type == 'uint8' else '32f'}_C{job.channels}R_Ctx"
    )

    def launch() -> None:
        if status := resize(*arguments, NPP_FILTERS[job.filter], default_stream):
            raise RuntimeError(f"nppiResize gives the status {status}")

    return launch


def cvcuda_launches(job: Job, source: Tensor, output: Tensor) -> Iterator[Callable[[], object]]:
    given, made = (
        cvcuda.as_tensor(source, "NHWC"),
        cvcuda.as_tensor(output, "NCHW" if job.work == "tensor" else "NHWC"),
    )
    method = getattr(cvcuda.Interp, job.filter.upper())
    if job.work == "nv12":
        conversion = cvcuda.ColorConversion.YUV2RGB_NV12
        yield lambda: cvcuda.cvtcolor_into(made, given, conversion)
        yield lambda: cvcuda.advcvtcolor_into(made, given, conversion, cvcuda.ColorSpec.BT601)
    elif job.work == "tensor":
        yield lambda: cvcuda.resize_crop_convert_reformat_into(
            made, given, job.to[::-1], method, (0, 0), scale=1 / 255
        )
    else:
        if job.antialias:
            yield lambda: cvcuda.pillowresize_into(made, given, cvcuda.Format.RGB8, method)
        else:
            yield lambda: cvcuda.resize_into(made, given, method)
        if job.filter != "area":
            yield lambda: cvcuda.hq_resize_into(made, given, antialias=job.antialias, interpolation=method)


def forms(job: Job, images: Pixels) -> Iterator[Form]:
    source, output = torch.from_numpy(images).cuda(), torch.from_numpy(job.output(len(images))).cuda()

    def fetch() -> Pixels:
        result = output.cpu().numpy()
        output.zero_()
        return result

    for launch in cvcuda_launches(job, source, output):
        yield Form("cv-cuda", launch, fetch)
    if job.work == "resize" and not job.antialias:
        yield Form("npp", npp_resize(job, source, output), fetch)
