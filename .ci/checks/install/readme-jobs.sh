#!/usr/bin/env bash
# The README's jobs, in a folder where the package is installed. The mock stands in for an instance.
set -euo pipefail
package=node_modules/cascade-discovery
export CASCADE_CACHE_DIR=$PWD/cache

exits() {
  local status=0
  "${@:2}" || status=$?
  [ "$status" = "$1" ]
}

sed -n '/^```sh$/,/^```$/{/^```/!p}' "$package/README.md" > commands.sh
grep -q '^cascade predict' commands.sh
bash -e commands.sh

cascade eval --predictor echo,execute
exits 3 cascade review "$package/eval/examples/update-set.json" --instance demo
cascade map --instance demo --out map.html
cascade generate --seed 7 --worlds 2 --cases 10 --training 20 --catalog my-patterns --out bench
cascade eval --data bench --predictor echo,learned,execute,hybrid --steps 5

exec 3< <(exec cascade serve --instance demo --port 0)
server=$!
trap 'kill "$server"' EXIT
read -r SN_HOST <&3
export SN_HOST SN_USERNAME=admin SN_PASSWORD=any-password
cascade doctor
cascade predict update incident INC0010001 state=6 --explain --strict
echo '[{ "op": "update", "table": "problem", "sys_id": "PRB0040001", "values": { "urgency": "1" } }]' > writes.json
exits 3 cascade predict --action writes.json --each --change "$package/eval/examples/update-set.json" --strict
