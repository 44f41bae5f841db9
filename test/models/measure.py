#!/usr/bin/env python3
"""Times whole networks, and prints Markdown tables.

pytorch      beside PyTorch on the same GPU: channels-last, cuDNN autotuned, batch norm folded, TF32 off
onnxruntime  beside ONNX Runtime on the same cores, in f32 at batch 1
passes       what each pass of the graph buys
"""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from networks import INPUT_SHAPES, exported, with_random_weights
from program import Program
from torch.fx.experimental.optimization import fuse

NETWORKS = ["resnet50", "mobilenet_v2", "unet"]
PRECISIONS = {"f32": [], "f16": ["--f16"]}
PASSES = ["fusion", "layouts", "padding", "in-place", "reuse"]

# A network, a precision and a batch.
Setting = tuple[str, str, int]


def milliseconds(run: Callable[[], object], finish: Callable[[], None]) -> float:
    """As tenslet-onnx does: the median of five batches of back-to-back runs, each of about 50 ms."""

    def batch(runs: int) -> float:
        start = time.perf_counter()
        for _ in range(runs):
            run()
        finish()
        return (time.perf_counter() - start) / runs * 1e3

    batch(3)
    runs = int(min(max(50 / batch(1), 1), 20))
    return statistics.median(batch(runs) for _ in range(5))


def serve_pytorch(parent: Connection, setting: Setting) -> None:
    """One setting's process. It starts and compiles beside the others, and is tuned and timed alone."""
    name, precision, batch = setting
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    dtype = torch.float16 if precision == "f16" else torch.float32
    form = {"dtype": dtype, "memory_format": torch.channels_last}
    network = fuse(with_random_weights(name)).to("cuda", **form)
    image = torch.randn(batch, *INPUT_SHAPES[name], device="cuda").to(**form)

    def time_in_turn(forward: torch.nn.Module) -> None:
        parent.send("ready")
        parent.recv()
        parent.send(milliseconds(lambda: forward(image), torch.cuda.synchronize))

    with torch.inference_mode():
        torch.conv2d(image[:1], image[:1, :, :3, :3])  # Loads cuDNN, which takes seconds.
        time_in_turn(network)
        parent.recv()
        compiled = torch.compile(network, dynamic=False)
        compiled(image)
        time_in_turn(compiled)


def build_kernels(program: Program, runs: list[tuple[Path, int, list[str]]]) -> None:
    """Fills the cache on all cores, so that the timed runs can go one at a time."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda run: program.call(run[0], "--random", str(run[1]), *run[2]), runs))


def beside_pytorch(program: Program, given: argparse.Namespace) -> None:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"  # The processes fill the cores.
    processes = multiprocessing.get_context("fork")
    peers = {}
    for setting in product(given.networks, given.precisions, given.batches):
        peers[setting], child = processes.Pipe()
        processes.Process(target=serve_pytorch, args=(child, setting), daemon=True).start()
        child.close()
    models = {name: exported(name, program.folder) for name in given.networks}
    build_kernels(program, [(models[name], batch, PRECISIONS[each]) for name, each, batch in peers])

    @cache
    def time_tenslet(name: str, precision: str, batch: int) -> float:
        return program.time(models[name], batch, *PRECISIONS[precision]).milliseconds

    def print_table(peer_name: str) -> None:
        for peer in peers.values():
            peer.recv()
        print(f"\n| network | type | batch | tenslet | {peer_name} | speed-up |\n|" + "---|" * 6)
        for (name, precision, batch), peer in peers.items():
            ours = time_tenslet(name, precision, batch)
            peer.send("go")
            theirs = peer.recv()
            print(
                f"| {name} | {precision} | {batch} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.2f} |",
                flush=True,
            )

    print(f"Milliseconds a run on {torch.cuda.get_device_name()}, PyTorch {torch.__version__}", flush=True)
    print_table("PyTorch eager")
    if given.compile:
        for peer in peers.values():
            peer.send("compile")
        print_table("torch.compile")


def time_onnxruntime(model: Path, shape: tuple[int, ...]) -> float:
    """The session ends with the call, since its threads spin while they wait."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    image = np.random.default_rng(0).standard_normal((1, *shape), np.float32)
    return milliseconds(lambda: session.run(None, {"image": image}), lambda: None)


def beside_onnxruntime(program: Program, given: argparse.Namespace) -> None:
    print(f"| network | tenslet | ONNX Runtime {onnxruntime.__version__} | ratio |\n|" + "---|" * 4)
    for name in given.networks:
        model = exported(name, program.folder)
        rounds = [
            (program.time(model, 1).milliseconds, time_onnxruntime(model, INPUT_SHAPES[name]))
            for _ in range(given.rounds)
        ]
        ours, theirs = np.min(rounds, axis=0)
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


def by_pass(program: Program, given: argparse.Namespace) -> None:
    models = {name: exported(name, program.folder) for name in given.networks}
    switches = [[], *(["--without", name] for name in PASSES)]
    settings = list(product(models, given.precisions, given.batches))
    build_kernels(
        program,
        [(models[name], batch, PRECISIONS[each] + off) for name, each, batch in settings for off in switches],
    )
    print("Milliseconds a run, and MB of activations\n")
    print("| network | all passes | " + " | ".join(f"no {name}" for name in PASSES) + " | alive together |")
    print("|" + "---|" * (len(PASSES) + 3))
    for name, precision, batch in settings:
        rounds = [
            [program.time(models[name], batch, *PRECISIONS[precision], *off) for off in switches]
            for _ in range(given.rounds)
        ]
        timings = [min(column, key=lambda each: each.milliseconds) for column in zip(*rounds, strict=True)]
        cells = " | ".join(f"{each.milliseconds:.2f}, {each.activation_megabytes:.1f}" for each in timings)
        print(
            f"| {name}, {precision}, batch {batch} | {cells} | {timings[0].live_megabytes:.1f} |", flush=True
        )


def main() -> None:
    tables = {"pytorch": beside_pytorch, "onnxruntime": beside_onnxruntime, "passes": by_pass}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="tenslet-onnx")
    parser.add_argument("folder", type=Path, help="where the models are exported to, unless they are there")
    parser.add_argument("table", choices=tables)
    parser.add_argument("--networks", nargs="+", choices=INPUT_SHAPES, default=NETWORKS)
    parser.add_argument("--precisions", nargs="+", choices=PRECISIONS, default=list(PRECISIONS))
    parser.add_argument("--batches", nargs="+", type=int, default=[1, 64])
    parser.add_argument(
        "--compile", action="store_true", help="pytorch: adds torch.compile, which takes minutes"
    )
    parser.add_argument(
        "--rounds", type=int, default=1, help="onnxruntime, passes: takes the best of so many"
    )
    given = parser.parse_args()
    tables[given.table](Program(given.program.resolve(), given.folder), given)


if __name__ == "__main__":
    main()
