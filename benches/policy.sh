#!/usr/bin/env bash
# Trains the policy in each game with three seeds, and prints the medians on unseen problems as
# Markdown. Each part takes about 20 CPU minutes, and needs GNU time.
#
#     benches/policy.sh [plain|replay] [FOLDER to keep the runs in]
set -euo pipefail
cd "$(dirname "$0")/.."
if [[ -z ${ROOKLAB:-} ]]; then
  cargo build --release --quiet
  ROOKLAB=$PWD/target/release/rooklab
fi
part=${1:-plain}
folder=${2:-$(mktemp -d)}
[[ $# -ge 2 ]] || trap 'rm -rf "$folder"' EXIT
course=$PWD/data/training.txt
mkdir -p "$folder"
cd "$folder"

# Trains the run $1 with the flags that follow, unless that has been done.
train() {
  [[ -s $1.cost ]] || env time --output="$1.cost" --format='%U %S %M' "$ROOKLAB" train --run "$1" \
    --strategy policy --random 100 --threads 1 "${@:2}" &> "$1.log"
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
  astar=$(measure "$problems" --defender "$([[ $2 == perfect* ]] && echo perfect || echo scripted)")
  for seed in 0 1 2; do
    echo "$(measure "$problems" --experience "$2-$seed") $(cost "$2-$seed") ${astar##* }"
  done | tee "$2.seeds" | medians | awk -v game="$1" '{
    printf "| %s | %.1f%% | %.1f%% | %.2f | %.1f | %.0f | %.0f | %.2f | %.0f | %.0f |\n",
      game, $1, $2, $3, $4, $5, $9, $6, $7, $8
  }'
}

plain() {
  local plain=(--learner model --replay 0 --practice 500000)
  row '26×26' size-26 '' "${plain[@]}" --size 26 --test-random 1000 --epochs 15
  "$ROOKLAB" problems --count 1000 --size 16 --seed 2 > sixteen.txt
  row '16×16, trained on sizes 8 to 12' sizes-8-12 sixteen.txt "${plain[@]}" --test-random 0 --practice-sizes 8..12 --epochs 15
  row '16×16' size-16 '' "${plain[@]}" --size 16 --test-random 1000 --epochs 15
  row '12×12' size-12 '' "${plain[@]}" --size 12 --test-random 1000 --epochs 15
  row '8×8 perfect, 5 epochs' perfect '' "${plain[@]}" --defender perfect --test-random 500 --epochs 5
  row '8×8, 5 epochs' size-8 '' "${plain[@]}" --test-random 1000 --epochs 5
  row 'the 13 course problems, 5 epochs' course '' "${plain[@]}" --test "$course" --epochs 5
}

# The median share of optimal mates at each epoch of the runs $1, against the positions paid so far.
curve() {
  for seed in 0 1 2; do
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
      { cost += $at["learning_generated"] }
      $at["set"] == "test" && cost { printf "%d %s ", cost, 100 * $at["optimal"] / $at["problems"] }
      END { print "" }' "$1-$seed/epochs.csv"
  done | medians | xargs -n 2 printf "| $1 | %s | %s%% |\n"
}

replay() {
  # With the default budget, the untrained network of epoch 0 would take half of the time.
  local test=(--learner model --epochs 5 --budget 500 --test-random 1000)
  row '8×8, 0.9' replay-0.9 '' "${test[@]}" --replay 0.9 --epoch-cost 100000
  row '8×8, 0.8' replay-0.8 '' "${test[@]}" --replay 0.8 --epoch-cost 200000
  row '8×8 perfect, 0.9' perfect-replay '' --learner model --epochs 5 --budget 500 --test-random 500 --defender perfect --replay 0.9 --epoch-cost 120000
  row '12×12, 0.8' replay-12 '' "${test[@]}" --size 12 --replay 0.8 --epoch-cost 500000
  row '16×16, 0.7' replay-16 '' "${test[@]}" --size 16 --replay 0.7 --epoch-cost 1300000
  row '8×8, 0.96' replay-0.96 '' "${test[@]}" --replay 0.96 --epoch-cost 50000
  row '8×8, no replay' replay-0 '' --learner model --replay 0 --epochs 16 --budget 500 --test-random 1000 --epoch-cost 250000
  printf '\n| 8×8 | positions | optimal |\n|---|--:|--:|\n'
  for share in 0 0.8 0.9 0.96; do curve "replay-$share"; done
}

echo '| game | mated | optimal | moves | generated | µs | µs of A* | million positions | CPU seconds | MB |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|'
"$part"
