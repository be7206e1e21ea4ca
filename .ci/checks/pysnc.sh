#!/usr/bin/env bash
# ServiceNow's own Python client against `cascade serve`, over HTTPS on loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -e dist/cli.js ] || npm run build
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1

python3 -m venv "$scratch/venv"
bin="$scratch/venv/bin"
"$bin/pip" install --quiet --disable-pip-version-check -r .ci/checks/pysnc/requirements.txt

cd .ci/checks/pysnc
"$bin/ruff" check --no-cache .
"$bin/ruff" format --no-cache --check .
"$bin/mypy" --cache-dir "$scratch/mypy" .
"$bin/python" -m unittest --verbose
