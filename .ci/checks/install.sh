#!/usr/bin/env bash
# Installs the package into empty folders, from its tarball and from git, and uses it as a newcomer would.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tarball=$scratch/$(cd "$root" && npm pack --silent --pack-destination "$scratch")

for source in "$tarball" "git+file://$root"; do
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "type": "module", "private": true }' > package.json
  npm install --engine-strict --no-audit --no-fund "$source"

  npx --no cascade predict update incident INC0010001 state=6 --instance demo --strict
  npx --no cascade catalog check extend-price
  PATH=$PWD/node_modules/.bin:$PATH bash "$root/.ci/checks/install/readme-jobs.sh"

  cp "$root/.ci/checks/install/consumer.ts" .
  node "$root/node_modules/typescript/bin/tsc" --strict --module nodenext --target es2022 --skipLibCheck --typeRoots "$root/node_modules/@types" --types node consumer.ts
  node consumer.js
done
