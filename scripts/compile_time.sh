#!/usr/bin/env bash
# Prints the times to compile an empty file that includes opencl.hpp, and the README's example, with -O2.
# Each is the least processor time of three runs. CXX names the compiler (default: g++).
set -euo pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake -DOUTPUT="$scratch" -P "$root/cmake/embed_kernels.cmake"
printf '#define CL_HPP_TARGET_OPENCL_VERSION 300\n#include <CL/opencl.hpp>\n' >"$scratch/empty.cpp"

seconds_to_compile() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    { time "${CXX:-g++}" -std=c++20 -O2 -I"$root/include" -I"$scratch" -c "$@" -o "$scratch/out.o" 2>&3; } 3>&2 2>&1 ||
      exit
  done | awk '{ print $1 + $2 }' | sort -g | sed -n 1p
}

empty=$(seconds_to_compile "$scratch/empty.cpp")
printf '%-32s %5.2f s\n' 'opencl.hpp alone' "$empty"

# report LABEL [FLAG...]
report() {
  local seconds
  seconds=$(seconds_to_compile "$root/examples/readme/main.cpp" "${@:2}")
  awk -v label="$1" -v own="$seconds" -v empty="$empty" \
    'BEGIN { printf "%-32s %5.2f s (%.1f times)\n", label, own, own / empty }'
}

report 'README example' -DTENSLET_COMPILED
report 'the same with tenslet.hpp' -DTENSLET_COMPILED -include tenslet/tenslet.hpp
report 'README example, header-only'
