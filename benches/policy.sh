#!/usr/bin/env bash
# Trains the policy with three seeds, and prints the medians on unseen problems as Markdown.
# Needs GNU time. ROOKLAB may name the program by its full path.
#
#     benches/policy.sh [games|replay] [FOLDER to keep the runs in]
set -euo pipefail
cd "$(dirname "$0")/.."
if [[ -z ${ROOKLAB:-} ]]; then
  cargo build --release --quiet
  ROOKLAB=$PWD/target/release/rooklab
fi
part=${1:-games}
folder=${2:-$(mktemp -d)}
[[ $# -ge 2 ]] || trap 'rm -rf "$folder"' EXIT
course=$PWD/data/training.txt
mkdir -p "$folder"
cd "$folder"

# Trains the run $1 with the flags that follow, unless that has been done.
train() {
  [[ -s $1.cost ]] && return
  env time --output=cost --format='%U %S %M' \
    "$ROOKLAB" train --run "$1" --strategy policy --threads 1 "${@:2}" > "$1.log"
  mv cost "$1.cost"
}

# The shares of the problems $1 that the run $2 mates and mates optimally, and its means of moves
# and positions.
measure() {
  "$ROOKLAB" solve "$1" --experience "$2" --tablebase --threads 1 --csv - | awk -F, '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { n++; positions += $at["generated"] }
    $at["outcome"] == "mate" { mated++; moves += $at["moves"]; optimal += $at["moves"] == $at["optimal_moves"] }
    END { print 100 * mated / n, 100 * optimal / n, moves / mated, positions / n }'
}

# The positions, CPU seconds and MB that the run $1 took to train.
cost() {
  awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { positions += $at["learning_generated"] } END { printf "%d ", positions }' "$1/epochs.csv"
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
  local problems=${3:-$2-0/inputs/test.txt} seed
  for seed in 0 1 2; do train "$2-$seed" --seed "$seed" "${@:4}"; done
  for seed in 0 1 2; do
    echo "$(measure "$problems" "$2-$seed") $(cost "$2-$seed")"
  done | tee "$2.seeds" | medians | awk -v game="$1" '{
    printf "| %s | %.1f%% | %.1f%% | %.2f | %.1f | %d | %.0f | %.0f |\n", game, $1, $2, $3, $4, $5, $6, $7
  }'
}

games() {
  row '8×8' size-8 '' --test-random 1000
  row 'the 13 course problems' course '' --random 100 --test "$course"
  row '8×8 perfect' perfect '' --random 100 --test-random 500 --defender perfect
  row '16×16' size-16 '' --random 100 --test-random 1000 --size 16
  row '16×16, trained on sizes 8 to 12' sizes-8-12 size-16-0/inputs/test.txt \
    --random 100 --test-random 0 --practice-sizes 8..12 --epoch-cost 400000
  row '26×26' size-26 '' --random 100 --test-random 1000 --size 26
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
  local test=(--random 100 --learner model --budget 500 --test-random 1000)
  row '8×8, no replay' replay-0 '' "${test[@]}" --replay 0 --epoch-cost 250000 --epochs 16
  row '8×8, 0.9' replay-0.9 '' "${test[@]}" --replay 0.9 --epoch-cost 50000 --epochs 10
  row '8×8, 0.96' replay-0.96 '' "${test[@]}" --replay 0.96 --epoch-cost 50000 --epochs 5
  printf '\n| 8×8 | positions | optimal |\n|---|--:|--:|\n'
  for share in 0 0.9 0.96; do curve "replay-$share"; done
}

echo '| game | mated | optimal | moves | generated | positions in all | CPU seconds | MB |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|'
"$part"
