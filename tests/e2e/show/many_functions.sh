# A listing that is rendered on several threads comes out whole and in order.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

awk 'BEGIN { for (i = 0; i < 9000; i++) printf "f%d\n%d\n2\n%d\n%d\n\n", i, i, i % 50, i * i }' \
  >many.proftext
llvm-profdata-22 merge many.proftext -o many.profdata
same_as_llvm show many.profdata --all-functions --counts --topn=50 --detailed-summary
same_as_llvm show many.proftext --function=f899 --counts
same_as_llvm overlap many.proftext many.profdata --value-cutoff=80000000
