# Any number of processes share a %m pool exactly, and leave it at its stated size.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

build_script script "${PGO[@]}"
for pattern in %m:1 %c%m:1 %3m:3; do
  rm -rf pool
  for _ in {1..30}; do
    LLVM_PROFILE_FILE=pool/${pattern%:*}.profraw ./script tick 300000 call 10000 &
  done
  wait
  assert_calls tick 9000000 pool/*
  assert_value usual:270000 # at a different address in each run
  assert_value seldom:30000
  (($(find pool -type f | wc -l) <= ${pattern#*:})) || fail "the pool has too many files"
  # The last two may have ended together, and each left the folding to the other.
  [[ $pattern == *:1 ]] || continue
  run "pool/${pattern%:*}.profraw" ./script
  assert_folded pool/*
done

# Killed runs take over each other's segment, so the file does not grow.
run_killed killed/%m.profraw ./script tick 1 call 10 kill
size=$(stat -c%s killed/*)
for _ in {1..20}; do run_killed killed/%m.profraw ./script tick 1 call 10 kill; done
assert_equal "$(stat -c%s killed/*)" "$size" "size after 20 more kills"
assert_calls tick 21 killed/*

# A reset leaves the counts of earlier runs and of a live neighbour.
hold killed/%m.profraw ./script tick 100 pause tick 100
run killed/%m.profraw ./script tick 7 call 10 reset tick 1
release
run killed/%m.profraw ./script tick 7 call 10 reset tick 1
assert_calls tick 223 killed/*
assert_value usual:189

# Folding keeps a shared pool's permissions.
chmod 666 killed/*
run killed/%m.profraw ./script fork
assert_equal "$(stat -c%a killed/*)" 666

# A large program learns its layout from the pool, and checks only parts of the file.
for ((i = 0; i < 5000; i++)); do echo "void function$i(void) {}"; done >large.c
echo 'int main(void) { function4999(); }' >>large.c
build large "${COVERAGE[@]}" large.c
for _ in 1 2 3; do run large.pool/%m.profraw ./large; done
assert_calls function4999 3 large.pool/*
assert_files large.pool 1

# These programs differ only in a constant.
for id in --build-id --build-id=none; do
  for result in 1 2; do
    echo "int value(void) { return $result; } int main(void) { return !value(); }" >twin.c
    clang-22 "${COVERAGE[@]}" twin.c -o twin "${LINK[@]}" -Wl,$id
    run "twins$id/%m.profraw" ./twin
    run "twins$id/%m.profraw" ./twin
  done
  assert_files "twins$id" 2
done

# Value slots are parked from the second run on, so later runs change neither its size nor its inode.
for _ in 1 2; do run steady/%m.profraw ./script call 10; done
before=$(stat -c '%s %i' steady/*)
hold steady/%m.profraw ./script call 10 copy 100 pause
assert_equal "$(stat -c '%s %i' steady/*)" "$before" "size and inode during a run"
release
assert_equal "$(stat -c '%s %i' steady/*)" "$before" "size and inode after it"
assert_folded steady/*
assert_value usual:27
LLVM_VP_MAX_NUM_VALS_PER_SITE=7 run steady/%m.profraw ./script call 10
assert_folded steady/*
assert_value usual:36

# A large program with many sites, some in one function. A single run leaves no slots.
{
  head -n -1 large.c
  echo 'void (*volatile target)(void) = function4999;'
  for ((i = 0; i < 400; i++)); do echo "void caller$i(void) { target(); }"; done
  echo "void wide(void) { $(printf 'target();%.0s' {1..300}) }"
  echo 'int main(void) { caller0(); caller399(); caller399(); wide(); }'
} >sites.c
build sites -fprofile-generate sites.c
run sites.pool/%m.profraw ./sites
size=$(stat -c%s sites.pool/*)
for _ in 1 2 3; do run sites.pool/%m.profraw ./sites; done
(($(stat -c%s sites.pool/*) > size + 700 * 512)) || fail "the slots were not first cut, then kept"
assert_files sites.pool 1
assert_folded sites.pool/*
assert_equal "$(grep -cx function4999:4 llvm.txt)" 301 "sites that were called once in a run"
assert_value function4999:8
