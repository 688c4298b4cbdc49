# Counter-only profiles merge as in llvm-profdata, and show --debug-info lists the same.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/build.sh"

while read -ra flags; do
  build_and_run from-sections binary "${flags[@]}"
  same_as_llvm merge --text --binary-file=from-sections from-sections.profraw{,}
  build_and_run from-dwarf debug-info "${flags[@]}"
  same_as_llvm merge --text --debug-info=from-dwarf from-dwarf.profraw{,}
  assert_contains stdout other_unit
  same_as_llvm show --debug-info=from-dwarf --detailed-summary --show-prof-sym-list
  same_as_llvm show --debug-info=from-dwarf --show-format=yaml
done <<'END'
-fprofile-instr-generate -gdwarf-4 -gz
-O2 -fprofile-generate -ftemporal-profile
-fprofile-generate -mllvm -pgo-block-coverage -ffunction-sections -Wl,--gc-sections
END
