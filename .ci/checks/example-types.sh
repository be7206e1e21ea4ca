#!/usr/bin/env bash
# The example predictor must type-check against the declarations that the package ships.
set -euo pipefail
cd "$(dirname "$0")/../.."

npx tsc --ignoreConfig --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2023 --types node eval/examples/*.mjs
