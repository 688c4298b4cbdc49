# Every flag prints what llvm-profdata prints, for raw, indexed and text profiles.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

profile_shapes ir 3
profile_shapes front-end 3
llvm-profdata-22 merge --text ir-3.profdata -o ir-3.proftext

for profile in ir-3.prof{raw,data,text} front-end-3.prof{raw,data}; do
  same_as_llvm show "$profile" --all-functions --counts --ic-targets --memop-sizes --show-vtables \
    --topn=4 --hot-func-list --detailed-summary --binary-ids --profile-version \
    --temporal-profile-traces
  same_as_llvm show "$profile" --all-functions --text
  same_as_llvm show "$profile" --covered
done

while read -ra flags; do
  same_as_llvm show "${flags[@]}" ir-3.profdata
done <<'END'
--instr
-function area -counts -ic-targets
--function=nothing --ic-targets --memop-sizes
--all-functions --value-cutoff=200 --topn 100
--list-below-cutoff --value-cutoff=200 --all-functions
--detailed-summary --detailed-summary-cutoffs=999999,5,500000 --detailed-summary-cutoffs=0,333333
--hot-func-list --detailed-summary-cutoffs=500000,999999
--hot-func-list --profile-summary-cutoff-hot=400000
--text --function=main --covered
--all-functions=false --counts=1 --show-format=text
END
