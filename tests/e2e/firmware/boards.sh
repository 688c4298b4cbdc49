# Every way to dump gives exact counts and values, which the compiler's own llvm-profdata reads.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/firmware/support/boards.sh
source "$HERE/support/boards.sh"

for version in 14 22; do
  need "llvm-profdata-$version"
  for board in arm riscv powerpc wasm; do
    echo "clang $version on $board"
    use_board "$board" "$version" -Os

    build calls -O1 -fprofile-instr-generate -fcoverage-mapping
    boot
    assert_equal "$(counts work console.log)" "10 3" "counts from the log"
    extract_raw
    "llvm-profdata-$version" show --function=work --counts default.profraw >shown
    assert_equal "$(grep -cE 'Function count: 10$|Block counts: \[3\]' shown)" 4 "raw counts"

    build calls -O1 -fprofile-generate
    boot
    assert_equal "$(values call console.log)" "common:7 rare:3" "call targets from the log"
    extract_raw
    "llvm-profdata-$version" merge default.profraw -o default.profdata
    assert_equal "$(values call default.profraw)" "common:14 rare:6" "raw call targets"
    # LLVM 14 loses the names of call targets in a profile of the other byte order.
    [[ $version$board == 14powerpc ]] ||
      assert_equal "$(values call default.profdata)" "common:14 rare:6" "LLVM's call targets"
  done
done
