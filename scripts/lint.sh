#!/usr/bin/env bash
# The checks that need no build: clang-format, shellcheck, ruff and mypy.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# on_files PATTERN COMMAND...: runs the command on the project's files whose path matches.
on_files() {
  find .ci build.sh examples include kernels scripts test -type f -regextype posix-extended -regex "$1" -print0 |
    xargs -0 -r "${@:2}" || status=1
}

status=0
on_files '.*\.(hpp|ipp|cpp|cl|h)' clang-format-16 --dry-run --Werror
on_files '.*\.sh|\.ci/run|\.ci/checks/[^.]*' shellcheck --external-sources
on_files '.*\.py' ruff check --quiet
on_files '.*\.py' ruff format --quiet --diff
on_files '.*\.py' mypy
exit "$status"
