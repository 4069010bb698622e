#!/usr/bin/env bash
# Trains on 2,000 random problems for 10 epochs in each game, and measures on 1,000 others.
# Prints a Markdown table. Needs GNU time. ROOKLAB may name the program by its full path.
set -euo pipefail
cd "$(dirname "$0")/.."
if [[ -z ${ROOKLAB:-} ]]; then
  cargo build --release --quiet
  ROOKLAB=$PWD/target/release/rooklab
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The test figures of one epoch, as three cells.
figures() {
  awk -F, -v epoch="$1" '$1 == epoch && $2 == "test" {
    optimal = $5 == "" ? "-" : sprintf("%.1f%%", 100 * $5 / $3)
    printf "%.1f%% | %s | %.0f", 100 * $4 / $3, optimal, $7
  }' run/epochs.csv
}

echo '| game | training | mated | optimal | generated | CPU seconds |'
echo '|---|---|--:|--:|--:|--:|'
for game in '8 scripted' '8 perfect' '16 scripted' '26 scripted'; do
  read -r size defender <<< "$game"
  rm -rf run
  env time --output=cost --format='%U %S' "$ROOKLAB" train --threads 1 \
    --random 2000 --test-random 1000 --size "$size" --run run --defender "$defender" &> log
  echo "| $size×$size $defender | before | $(figures 0) | |"
  echo "| | after | $(figures 10) | $(awk '{ printf "%.0f", $1 + $2 }' cost) |"
done
