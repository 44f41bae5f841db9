"""What a worker process does: compile, check and time one form of a workload."""

import fcntl
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from peer import cudnn
from peer.timing import time_us
from peer.workloads import FORMS, Pooling


@dataclass(frozen=True)
class Settings:
    device: str
    small: bool
    tuning_lock: Path


def set_up(settings: Settings) -> None:
    from torch._dynamo import config as dynamo_config
    from torch._inductor import config as inductor_config
    from torch._inductor.runtime.benchmarking import benchmarker

    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    dynamo_config.recompile_limit = len(FORMS)  # Forms share code objects.
    inductor_config.compile_threads = 1  # The workers fill the cores.

    # Workers compile side by side, but take turns at timing trial kernels, or they would tune on noise.
    time_trial = benchmarker.benchmark_gpu

    def time_trial_alone(*arguments: object, **options: object) -> object:
        with settings.tuning_lock.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return time_trial(*arguments, **options)

    benchmarker.benchmark_gpu = time_trial_alone


def synchronize(device: str) -> None:
    if device == "cuda":
        torch.cuda.synchronize()


def release_memory(device: str) -> None:
    """Also raises if a fault has left the device unusable for this process."""
    synchronize(device)
    torch.cuda.empty_cache()


@cache
def compiled(form: int) -> Callable[..., Tensor]:
    # CUDA graphs are left out because they would copy every input first.
    function = FORMS[form].function
    return torch.compile(
        lambda *x: function(*x), mode="max-autotune-no-cudagraphs", dynamic=False, fullgraph=True
    )


def compile_form(settings: Settings, form: int) -> None:
    compiled(form)(*FORMS[form].make_inputs(settings.device, settings.small))


def check_same_work(result: Tensor, expected: Tensor) -> None:
    """Peers round and treat edges differently, by under 1%; other work on random data is off by tens."""
    if result.shape != expected.shape:
        raise RuntimeError(f"gives the shape {tuple(result.shape)}, not {tuple(expected.shape)}")
    error = (
        result.to(expected.device).float() - expected.float()
    ).abs().mean() / expected.float().abs().mean()
    if not error < 0.02:
        raise RuntimeError(f"differs from PyTorch by {error:.1%} on average")


def measure(settings: Settings, form: int, peer: str) -> float:
    function = FORMS[form].function
    inputs = FORMS[form].make_inputs(settings.device, settings.small)
    expected = function(*inputs)
    calls = 1 if settings.small else 20

    if peer == "opencv":
        from peer import opencv  # Here, so that the other peers need no OpenCV.

        opencv.select_device(settings.device)
        launch, fetch = opencv.WORKLOADS[FORMS[form].id](*inputs)
        launch()
        check_same_work(fetch(), expected)
        synchronize(settings.device)
        return time_us(launch, opencv.finish, calls)

    if peer == "cudnn" and isinstance(function, Pooling):
        function = cudnn.prepare_pooling(function, inputs[0], torch.zeros_like(expected))
        arguments = []  # `inputs` lives on, since cuDNN holds only its address.
    else:
        function = compiled(form) if peer == "compiled" else function
        arguments = inputs
    check_same_work(function(*arguments), expected)
    return time_us(lambda: function(*arguments), lambda: synchronize(settings.device), calls)
