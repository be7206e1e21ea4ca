#!/usr/bin/env bash
# Runs the manual's commands. It is kept out of `npm test`, which needs no POSIX shell and must stay quick.
set -euo pipefail
cd "$(dirname "$0")/../.."

npx vitest run --config test/manual/vitest.config.ts
