#!/usr/bin/env bash
# expect_errors.sh SOURCE COMPILER [FLAG...]
# Passes if SOURCE gives exactly one error for each comment `// error: TEXT`, and that error holds the TEXT.
set -euo pipefail
export LC_ALL=C

output=$("${@:2}" -fsyntax-only "$1" 2>&1 || true)
# Diagnostics start in the first column. The compiler also quotes source lines, with those comments in them.
unexplained=$(sed -nE 's/^[^ ][^ ]*:[0-9]+: (fatal )?error: //p' <<<"$output")

status=0
while read -r expected; do
  if line=$(grep -nF -m 1 -- "$expected" <<<"$unexplained"); then
    unexplained=$(sed "${line%%:*}d" <<<"$unexplained")
  else
    echo "No error says: $expected"
    status=1
  fi
done < <(sed -n 's|.* // error: ||p' "$1")

if [[ -n $unexplained ]]; then
  printf 'Further errors:\n%s\n' "$unexplained"
  status=1
fi
exit "$status"
