# A folder of profiles becomes an index of tests, which answers without binaries and adds up.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need sqlite3

write_project
build_project
mkdir raw
for name in $NAMES; do collect "raw/$name.profraw" ./check "$name"; done
assert_status 0 proftally report --per-test raw --write=snapshot:all.tally
ask() { tests --from=all.tally "$@"; }

# A test has just the lines that a report of its own profile has.
for name in $NAMES; do
  proftally report --format=lcov "raw/$name.profraw" |
    awk -F'[:,]' -v name="$name" '/^SF/ { file = $2 } /^DA/ && $3 { print name, file, $2 }'
done | sort >expected
proftally tests --from=all.tally --format=lcov |
  awk -F'[:,]' '/^TN/ { name = $2 } /^SF/ { file = $2 } /^DA/ && $3 { print name, file, $2 }' | sort >actual
assert_same actual expected

# A report names the tests too, for the lines that it counts.
proftally report all.tally --exclude=check.c --format=lcov-tests -o named.info
awk -F'[:,]' '/^TN/ { name = $2 } /^SF/ { file = $2 } /^DA/ && $3 && name { print name, file, $2 }' named.info |
  sort >actual
grep -v check.c expected >fewer
assert_same actual fewer

# Shards add up, and a later test replaces its namesake and no other.
proftally report --per-test raw/{answer,day,large}.profraw --format=snapshot -o a.tally
proftally report --per-test raw/{negative,small,week}.profraw --format=snapshot -o b.tally
proftally report a.tally b.tally --format=snapshot -o sum.tally
assert_equal "$(proftally tests --from=sum.tally --format=lcov)" "$(proftally tests --from=all.tally --format=lcov)"
cp raw/negative.profraw small.profraw
proftally report --per-test small.profraw --format=snapshot -o again.tally
assert_equal "$(ask --from=again.tally sign.c:4)" "negative small"
assert_equal "$(ask --from=again.tally sign.c:6-7)" "large"

# Without a build id, and with counters of one byte.
for flags in -Wl,--build-id=none "-mllvm -enable-single-byte-coverage"; do
  # shellcheck disable=SC2086
  build_project $flags
  rm raw/*
  for name in $NAMES; do collect "raw/$name.profraw" ./check "$name"; done
  proftally report --per-test raw --format=snapshot -o other.tally
  assert_equal "$(tests --from=other.tally sign.c:4 days.c:7)" "negative week" "$flags"
done
proftally report raw --format=snapshot -o plain.tally
proftally merge raw -o sum.profdata
assert_fails "takes files with raw profiles" proftally report --per-test sum.profdata

rm -r check raw ./*.c
assert_equal "$(ask)" "$NAMES"
assert_equal "$(ask sign.c:4)" negative
assert_equal "$(ask sign.c:6-7 days.c:5)" "day large small"
assert_equal "$(ask days.c)" "day week"
assert_equal "$(ask limits.h:1)" "large small"
assert_equal "$(ask --function=sign)" "large negative small"
assert_equal "$(ask --function=unused)" ""
assert_equal "$(ask --unique-to=week)" "days.c:6-7"
assert_equal "$(ask days.c:1)" ""
assert_contains stderr "days.c:1 has no code"
assert_equal "$(ask --minimal --exclude=check.c | tr ' ' '\n' | sort | paste -sd' ')" "day large negative small week"
assert_equal "$(ask --minimal --exclude=check.c --exclude=days.c --from=again.tally)" "large negative"
assert_equal "$(ask sign.c:4 --format=json | python3 -c 'import json, sys; print(json.load(sys.stdin)["tests"][0]["reason"])')" "it ran sign.c:4"
assert_equal "$(sqlite3 all.tally 'SELECT count(*) FROM tests')" 6

assert_fails "nothing.c is no source" proftally tests --from=all.tally nothing.c:1
assert_fails "is not FILE:LINE" proftally tests --from=all.tally sign.c:7-4
assert_fails "no function 'sig'" proftally tests --from=all.tally --function=sig
assert_fails "made with --per-test" proftally report plain.tally --format=lcov-tests
assert_fails "has no tests" proftally tests --from=plain.tally
assert_fails "run --per-test" proftally tests
cp all.tally first.tally
sqlite3 first.tally "DROP TABLE test_origins; DELETE FROM about WHERE key = 'origins_digest'"
assert_equal "$(proftally tests --from=first.tally --format=lcov)" "$(proftally tests --from=all.tally --format=lcov)"
cp all.tally edited.tally
sqlite3 edited.tally "UPDATE test_origins SET origins = 'x'"
assert_fails "damaged" proftally tests --from=edited.tally
sqlite3 all.tally "UPDATE tests SET name = 'zebra' WHERE name = 'week'"
assert_fails "damaged" proftally tests --from=all.tally
