#!/usr/bin/env bash
# Opens report.html in headless Chromium. It is kept out of `npm test`, which needs no browser.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v chromium >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
fi
CHROMIUM=$(command -v chromium) npx vitest run --config test/browser/vitest.config.ts
