#!/usr/bin/env bash
# Trains the policy in each game with three seeds, and prints the medians on unseen problems as
# Markdown. It takes about 20 CPU minutes, and needs GNU time. Given a folder, it keeps its runs there.
set -euo pipefail
cd "$(dirname "$0")/.."
if [[ -z ${ROOKLAB:-} ]]; then
  cargo build --release --quiet
  ROOKLAB=$PWD/target/release/rooklab
fi
if [[ $# -eq 0 ]]; then
  set -- "$(mktemp -d)"
  trap 'rm -rf "$1"' EXIT
fi
course=$PWD/data/training.txt
mkdir -p "$1"
cd "$1"

# Trains the run $1 with the flags that follow, unless that has been done.
train() {
  [[ -s $1.cost ]] || env time --output="$1.cost" --format='%U %S %M' "$ROOKLAB" train --run "$1" \
    --strategy policy --learner model --random 100 --threads 1 "${@:2}" &> "$1.log"
}

# Solves with the arguments given: the shares mated and optimal, and the means of moves, positions
# and microseconds.
measure() {
  "$ROOKLAB" solve "$@" --tablebase --threads 1 --csv - | awk -F, 'NR > 1 {
    n++; mated += $4 == "mate"; optimal += $5 != "" && $5 == $6; moves += $5; positions += $7; time += $8
  } END { print 100 * mated / n, 100 * optimal / n, moves / mated, positions / n, time / n }'
}

# The millions of positions, CPU seconds and MB that the run $1 took to train.
cost() {
  awk -F, '{ positions += $8 } END { printf "%s ", positions / 1e6 }' "$1/epochs.csv"
  awk '{ print $1 + $2, $3 / 1000 }' "$1.cost"
}

# The median of each column of three lines.
medians() {
  awk '{ for (i = 1; i <= NF; i++) v[NR, i] = $i } END {
    for (i = 1; i <= NF; i++) {
      a = v[1, i]; b = v[2, i]; c = v[3, i]
      printf "%s ", (a - b) * (a - c) <= 0 ? a : (b - a) * (b - c) <= 0 ? b : c
    }
  }'
}

# The row $1 for the runs $2, which train with the flags after $3 and are measured on the file $3,
# or on their own test problems if that is empty.
row() {
  local problems=${3:-$2-0/inputs/test.txt} seed astar
  for seed in 0 1 2; do train "$2-$seed" --seed "$seed" "${@:4}" & done
  wait
  astar=$(measure "$problems" --defender "$([[ $2 == perfect ]] && echo perfect || echo scripted)")
  for seed in 0 1 2; do
    echo "$(measure "$problems" --experience "$2-$seed") $(cost "$2-$seed") ${astar##* }"
  done | tee "$2.seeds" | medians | awk -v game="$1" '{
    printf "| %s | %.1f%% | %.1f%% | %.2f | %.1f | %.0f | %.0f | %.1f | %.0f | %.0f |\n",
      game, $1, $2, $3, $4, $5, $9, $6, $7, $8
  }'
}

echo '| game | mated | optimal | moves | generated | µs | µs of A* | million positions | CPU seconds | MB |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|'
row '26×26' size-26 '' --size 26 --test-random 1000 --epochs 15
"$ROOKLAB" problems --count 1000 --size 16 --seed 2 > sixteen.txt
row '16×16, trained on sizes 8 to 12' sizes-8-12 sixteen.txt --practice-sizes 8..12 --epochs 15
row '16×16' size-16 '' --size 16 --test-random 1000 --epochs 15
row '12×12' size-12 '' --size 12 --test-random 1000 --epochs 15
row '8×8 perfect, 5 epochs' perfect '' --defender perfect --test-random 500 --epochs 5
row '8×8, 5 epochs' size-8 '' --test-random 1000 --epochs 5
row 'the 13 course problems, 5 epochs' course '' --test "$course" --epochs 5
