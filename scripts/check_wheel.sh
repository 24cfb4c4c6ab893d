#!/usr/bin/env bash
# Install a wheel into a new environment, and run the tutorials' commands with it, far from the sources.
# Usage: scripts/check_wheel.sh WHEEL
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH

python3 -m venv "$scratch/venv"
export PATH=$scratch/venv/bin:$PATH
pip install -q --disable-pip-version-check --no-compile "$1"
cp -R "$root/examples" "$scratch"
cd "$scratch"

echo 'The gate creaked in the wind.' | turboparse parse --from text | turboparse draw
for tutorial in "$root"/docs/tutorial-*.md; do
    echo "== ${tutorial#"$root"/}"
    awk '/^```/ { inside = ($0 == "```sh"); next } inside' "$tutorial" > commands.sh
    test -s commands.sh
    bash -euxo pipefail commands.sh > /dev/null < /dev/null
done
