#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
usage: ./build.sh demo [PHOTO]       turn a JPEG or PNG, or a test chart, into a network input
       ./build.sh classify [PHOTO]   download a trained ResNet-50, and run it on a JPEG or PNG, or on a cat
       ./build.sh test [ARG...]      build and run the short tests; arguments go to ctest
       ./build.sh long [ARG...]      the same for the long tests
       ./build.sh thorough [ARG...]  wider random sweeps, which are slow without a GPU
       ./build.sh large [ARG...]     tensors past 2^32 elements, in up to 16 GiB of device memory
       ./build.sh bench [ARG...]     build and run tenslet-bench; arguments go to it

Each first installs the Debian or Ubuntu packages that are missing. None needs a GPU.
TENSLET_BUILD_DIR names the build folder (default: build).
END
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${TENSLET_BUILD_DIR:-$root/build}
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# build_target FOLDER TARGET [CMAKE_OPTION...]. Standard output is left to the program that runs next.
build_target() {
  cmake -S "$root" -B "$1" --log-level=WARNING "${@:3}" >&2
  cmake --build "$1" --target "$2" >&2
}

case ${1:-} in
  demo)
    install_missing "${demo_packages[@]}"
    build_target "$build/demo" tenslet-image -DTENSLET_BUILD_TESTS=OFF -DTENSLET_EXAMPLES=image
    command=("$build/demo/bin/tenslet-image" "${@:2}" --size 640x640 --letterbox --preview "$build/preview.png")
    echo "${command[*]}" >&2
    exec "${command[@]}"
    ;;
  classify)
    install_missing "${onnx_packages[@]}" python3-venv
    files=$build/classify/files
    if [[ ! -f $files/resnet50.onnx ]]; then
      python3 -m venv "$files"
      "$files/bin/pip" install --quiet huggingface_hub onnx safetensors scikit-image
      "$files/bin/python" "$root/examples/onnx/fetch_resnet.py" "$files"
    fi
    build_target "$build/classify" tenslet-onnx -DTENSLET_BUILD_TESTS=OFF -DTENSLET_EXAMPLES=onnx
    command=("$build/classify/bin/tenslet-onnx" "$files/resnet50.onnx" --labels "$files/labels.txt"
      --photo "${2:-$files/cat.png}" "${@:3}")
    echo "${command[*]}" >&2
    exec "${command[@]}"
    ;;
  test | long | thorough | large)
    selection=(--label-exclude long)
    [[ $1 == test ]] || selection=(--label-regex "$1" --build-config "$1")
    install_missing "${test_packages[@]}"
    build_target "$build" all
    exec ctest --test-dir "$build" --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --output-on-failure \
      --no-tests=error "${selection[@]}" "${@:2}"
    ;;
  bench)
    install_missing "${test_packages[@]}"
    build_target "$build" tenslet-bench
    exec "$build/bin/tenslet-bench" "${@:2}"
    ;;
  -h | --help | help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
