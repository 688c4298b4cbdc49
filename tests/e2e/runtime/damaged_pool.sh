# A damaged pool file is set aside with one message, and later runs are kept.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

cut_short() { truncate -s -12 "$1"; }
cut_in_header() { truncate -s 40 "$1"; }
overwrite() { printf 'garbage!' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
record_changed() { overwrite "$1" 300; }
values_changed() { # the slots end the file, and the tag has their size
  local tag
  tag=$(grep -abo pttally2 "$1" | cut -d: -f1)
  overwrite "$1" $(($(stat -c%s "$1") - $(od -An -tu8 -j $((tag + 24)) -N8 "$1")))
}

for version in 13 22; do
  need clang-$version llvm-profdata-$version
  export CC=clang-$version PROFDATA=llvm-profdata-$version
  build_script script "${PGO[@]}"
  for damage in cut_short cut_in_header record_changed values_changed; do
    rm -rf pool
    for _ in 1 2; do run pool/%m.profraw ./script tick 100; done
    $damage pool/*.profraw
    cp pool/*.profraw damaged
    assert_status 0 env LLVM_PROFILE_FILE=pool/%m.profraw ./script tick 1
    assert_one_message "is damaged; it was set aside"
    run pool/%m.profraw ./script tick 1
    run pool/%m.profraw ./script tick 1
    assert_calls tick 3 pool/*.profraw
    assert_calls tick 3 pool
    assert_files pool 2
    cmp -i 256:0 -n "$(stat -c%s damaged)" pool/*.damaged damaged
  done
done

echo keep >precious
ln -sf "$PWD/precious" pool/*.profraw
assert_status 0 env LLVM_PROFILE_FILE=pool/%m.profraw ./script tick 1
assert_one_message "was a link to $PWD/precious"
assert_calls tick 1 pool
assert_equal "$(cat precious)" keep

# An empty file is what a run that was killed at once leaves, and no damage.
for file in pool/*.profraw; do : >"$file"; done
run pool/%m.profraw ./script tick 4
assert_calls tick 4 pool/*.profraw
