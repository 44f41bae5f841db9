#!/usr/bin/python3
"""Compiles and lints the OpenCL files under options that the planners really give, with warnings as errors.

Whole programs are compiled until every kernel has met every value of its options that selects code. Then
each file is compiled alone. Those commands are left in BUILD/kernels/compile_commands.json, for editors.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clang.cindex import Index

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
CLANG = ["clang-16", "-x", "cl", f"-I{KERNELS}", "-Wall", "-Wundef", "-Werror", "-fsyntax-only"]
# The generated code, which a file lacks when it is alone, defines the epilogue's functions.
ALONE = ["-Wno-undefined-internal", "-Wno-unused-function", "-Wno-pragma-once-outside-header"]
# What the includer of common/tensor.cl defines.
TENSOR_NAMES = ["-DTENSOR(name)=input_##name", "-DOPTION(name)=INPUT_##name"]
SAMPLES_OF_A_FILE = 3
RESOURCES = subprocess.check_output([CLANG[0], "-print-resource-dir"], text=True).strip()


@dataclass(frozen=True)
class Program:
    options: tuple[str, ...]
    source: str

    def flags(self) -> list[str]:
        """With the target whose branches of the code these options are meant for."""
        if "-DPTX=1" in self.options:
            return ["--target=nvptx64-nvidia-nvcl", *self.options]
        if "/cpu/" in self.source.partition("\n")[0]:
            return ["--target=x86_64-linux-gnu", "-march=skylake-avx512", *self.options]
        return ["--target=spir64", *self.options]


def trials() -> list[Program]:
    options = ("-cl-std=CL1.2", "-DPTX=1", "-DSQUAD_PTX=1", "-DWIDE_INDICES=0")
    source = '#include "vendor/nvidia_trials.cl"\n'
    return [Program((*options, f"-DINSTRUCTION_SET={number}"), source) for number in range(4)]


def sample(build: Path, operators: list[str]) -> list[Program]:
    """The programs that bring a kernel an option's value for the first time. Numbers above 4 count as one."""
    listing = subprocess.check_output([build / "bin/tenslet-plans", "--programs", *operators], text=True)
    seen: set[tuple[str, str]] = set()
    programs = trials()
    for entry in listing.split("\f")[:-1]:
        options, _, source = entry.removeprefix("//").partition("\n")
        kernel = source.partition("\n")[0]
        values = {(kernel, re.sub(r"=([5-9]|\d\d+)$", "=many", option)) for option in options.split()}
        if not values <= seen:
            seen |= values
            programs.append(Program(tuple(options.split()), source))
    return programs


def compiled(command: list[str], source: str | None = None) -> list[Path] | None:
    """Returns the files that the command's last word includes, or nothing if it does not compile.

    `source` stands in for that file. clang runs as a library, since starting it would double the time.
    """
    *flags, file = command[1:]
    texts = [] if source is None else [(file, source)]
    unit = Index.create().parse(file, [*flags, f"-isystem{RESOURCES}/include"], texts)
    if unit.diagnostics:
        print(" ".join(command), *(each.format() for each in unit.diagnostics), sep="\n", flush=True)
        return None
    included = dict.fromkeys(Path(each.include.name) for each in unit.get_includes())
    return [path for path in included if path.is_relative_to(KERNELS)]


def compile_whole(program: Program) -> list[Path] | None:
    return compiled([*CLANG, *program.flags(), "program.cl"], program.source)


def passes_linter(folder: Path, file: Path) -> bool:
    command = ["clang-tidy-22", "--quiet", "-p", str(folder), str(file)]
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    if done.returncode != 0:
        print(" ".join(command), done.stdout + done.stderr, sep="\n", flush=True)
    return done.returncode == 0


def command_alone(file: Path, program: Program) -> list[str]:
    names = TENSOR_NAMES if file.name == "tensor.cl" else []
    return [*CLANG, *ALONE, *names, *program.flags(), str(file)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder that holds bin/tenslet-plans")
    parser.add_argument("operators", nargs="*", help="as for tenslet-plans; by default, all")
    asked = parser.parse_args()
    folder = asked.build / "kernels"
    folder.mkdir(exist_ok=True)

    programs = sample(asked.build, asked.operators)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = list(pool.map(compile_whole, programs))
        users: dict[Path, list[Program]] = {}
        for program, files in zip(programs, parts, strict=True):
            has_input = any(option.startswith("-DINPUT_TYPE=") for option in program.options)
            for file in files or []:
                if has_input or file.name != "tensor.cl":  # Alone, it stands for the input.
                    users.setdefault(file, []).append(program)

        database = [
            {"directory": str(KERNELS), "file": str(file), "arguments": command_alone(file, own[0])}
            for file, own in users.items()
        ]
        (folder / "compile_commands.json").write_text(json.dumps(database, indent=1))
        commands = [
            command_alone(file, program)
            for file, own in users.items()
            for program in own[:: -(-len(own) // SAMPLES_OF_A_FILE)]
        ]
        failures = parts.count(None) + list(pool.map(compiled, commands)).count(None)
        failures += list(pool.map(partial(passes_linter, folder), users)).count(False)

    unreached = (
        [] if asked.operators else sorted({*KERNELS.rglob("*.cl"), *KERNELS.rglob("*.h")} - users.keys())
    )
    for file in unreached:
        print(f"no sampled program includes {file}")
    print(f"{len(programs)} programs and {len(users)} files: {failures + len(unreached)} failures")
    return 1 if failures or unreached else 0


if __name__ == "__main__":
    sys.exit(main())
