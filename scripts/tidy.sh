#!/usr/bin/env bash
# scripts/tidy.sh [TARGET | FILE]...
# Runs clang-tidy, with clang's own warnings, on those targets or files, or on every target. A target is one
# translation unit, so it covers all that it includes. The build folder must be configured.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${TENSLET_BUILD_DIR:-$root/build}
# Version 22 skips system headers, and so takes half the time. It would still warn of Catch2's __COUNTER__, and of a
# deprecated call inside libstdc++ 12.
tidy=(clang-tidy-22 --quiet "--config-file=$root/.clang-tidy" --extra-arg=-fno-caret-diagnostics
  --extra-arg=-Wno-c2y-extensions --extra-arg=-Wno-deprecated-declarations)

# A file need not belong to a target, so it gets flags of its own.
tidy_file() {
  "${tidy[@]}" "$1" -- -x c++ -std=c++20 -Wall -Wextra -Wpedantic -Wconversion -Wno-pragma-once-outside-header \
    -Wno-unused-const-variable -DTENSLET_COMPILED -I"$root/include" -I"$build/generated" -I"$root/examples" -I"$root/test"
}

# Takes a regular expression for the targets' names.
tidy_targets() {
  local units
  units=$(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" | grep -E "/$1\.dir/") || {
    echo "$1 is neither a file nor a target of $build" >&2
    return 1
  }
  xargs -d '\n' -n 1 -P "$(nproc)" "${tidy[@]}" -p "$build" <<<"$units"
}

(($#)) || set -- '[^/]+'
status=0
for name in "$@"; do
  if [[ -f $name ]]; then tidy_file "$name" || status=1; else tidy_targets "$name" || status=1; fi
done
exit "$status"
