#!/usr/bin/env bash
# Lints and type-checks the fine-tuning recipe. It does not install torch, and trains nothing.
set -euo pipefail
cd "$(dirname "$0")/../../eval/finetune"

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet 'ruff<1' 'mypy<3'
"$tools/bin/ruff" check --no-cache .
"$tools/bin/ruff" format --no-cache --diff .
"$tools/bin/mypy" --cache-dir "$tools/cache" .
