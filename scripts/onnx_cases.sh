#!/usr/bin/env bash
# scripts/onnx_cases.sh FOLDER
# Puts ONNX's own test cases into FOLDER, unless they are there. They come from ONNX's Python package.
set -euo pipefail

folder=$1
[[ -d $folder ]] && exit
download=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$download"' EXIT
python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --dest "$download" onnx==1.21.0
python3 -m zipfile --extract "$download"/*.whl "$download"
mv "$download/onnx/backend/test/data" "$folder"
