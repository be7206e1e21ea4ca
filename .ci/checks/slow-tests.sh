#!/usr/bin/env bash
# The `*.slow.ts` tests start the command many times, which is too slow for `npm test`.
set -euo pipefail
cd "$(dirname "$0")/../.."

npx vitest run --config test/slow.config.ts
