#!/usr/bin/env bash
# A study with one job and with two, and the memory of 100 and of 1,000 tiny runs. Needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --quiet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints one figure, in the format $1 of GNU time, for a study from scratch.
measure() {
  rm -rf "$work/study"
  env time --output="$work/cost" --format="$1" \
    target/release/rooklab run "${@:2}" --out "$work/study" &> "$work/log"
  cat "$work/cost"
}

one=$(measure %e experiments/transfer.toml --jobs 1)
two=$(measure %e experiments/transfer.toml --jobs 2)
awk "BEGIN { printf \"one job $one s, two jobs $two s: %.2f times\n\", $one / $two }"

for runs in 100 1000; do
  printf 'problem = "endgame"\nseeds = %s\n[settings]\nepochs = 1\nbudget = 200\n' "$runs" > "$work/tiny.toml"
  echo "$runs tiny runs: $(measure '%e s, %M kB' "$work/tiny.toml")"
done
