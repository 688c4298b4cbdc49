# Two runs of a program overlap by exactly what llvm-profdata says, values included.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

profile_shapes ir 2 5
profile_shapes front-end 2 5
for kind in ir front-end; do
  same_as_llvm overlap "$kind-2.profdata" "$kind-5.profdata"
  same_as_llvm overlap "$kind-5.profraw" "$kind-2.profraw" --value-cutoff=150
  same_as_llvm overlap "$kind-2.profraw" "$kind-5.profdata" -function main
done
same_as_llvm overlap ir-2.profdata front-end-5.profdata
