# On traces that it has not seen, the order takes no more page faults than llvm-profdata's.
# Labels: asan
source "${0%/*}/../../lib.sh"

need llvm-profdata-22

# replay ORDER: the faults and the area under their curve for the last 15 traces.
replay() {
  grep ^main, traces.proftext | tail -n 15 | awk -F, '
    FILENAME != "-" { if (!/^#/) page[$0] = int(placed / 32); placed += !/^#/; next }
    {
      for (i = 1; i <= NF; i++) {
        if (!($i in page)) continue
        if (!((FNR, page[$i]) in touched)) { touched[FNR, page[$i]]; faults++; own[FNR]++ }
        area += own[FNR]
      }
    }
    END { print faults, area }' "$1" -
}

for seed in 11111 2222222 333333333; do
  awk -v seed="$seed" -f "$HERE/support/traces.awk" >traces.proftext
  llvm-profdata-22 order --num-test-traces=15 traces.proftext -o theirs
  proftally order --num-test-traces=15 traces.proftext -o ours
  assert_same <(grep -v area ours | sort) <(grep -v area theirs | sort)

  read -r faults area < <(replay ours)
  read -r their_faults their_area < <(replay theirs)
  assert_contains ours "page fault curve: $(printf %e "$area")"
  assert_contains theirs "page fault curve: $(printf %e "$their_area")"
  ((faults <= their_faults)) || fail "$faults faults, against $their_faults"
  ((area <= their_area)) || fail "an area of $area, against $their_area"
done

assert_fails "must be smaller" proftally order --num-test-traces=60 traces.proftext
