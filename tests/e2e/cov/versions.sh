# The mappings of every clang give the same true counts, from a raw profile.
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
cp "$HERE"/support/logic.[ch] .
for version in $CLANG_VERSIONS; do
  need "clang-$version"
  mcdc=()
  ((version < 18)) || mcdc=(-fcoverage-mcdc)
  CC=clang-$version compile logic "${mcdc[@]}" logic.c
  rm -f p.profdata
  LLVM_PROFILE_FILE=p.profdata ./logic
  assert_equal "$(lines logic.c logic | grep -oE '\b(4|6|8|10|11|18|21|26):[0-9]+' | xargs)" \
    "4:0 6:12000 8:4500 10:6000 11:1500 18:750 21:1500 26:9750" "clang $version"
  ((version >= 18)) || continue
  cov show logic -show-mcdc -name=decide | sed -n '/(7:9) to/,/for Decision/p' >table
  assert_contains table 'C1-Pair: covered'
  assert_contains table '{ T,  T,  -  = T      }'
  assert_lacks table '{ T,  F,  T'
  assert_contains table 'MC/DC Coverage for Decision: 100.00%'
  ((version != 18)) && continue
  # Its bitmaps have a layout of their own, which llvm-cov knows by the profile's version.
  need llvm-cov-22 llvm-profdata-18
  llvm-profdata-18 merge p.profdata -o p.profdata
  same_as_llvm show logic -show-mcdc
done

need clang-9
CC=clang-9 compile old.o -c logic.c
assert_fails "only those of LLVM 11 to 23" cov report old.o

# A search for binaries says so too, and does not call the program missing.
mkdir outdated
CC=clang-9 compile outdated/old logic.c
profile outdated/old
assert_fails "too old; only those of LLVM 11" proftally report outdated/old.profraw --binaries=outdated
assert_contains stderr "its binary may be outdated/old"
assert_lacks stderr "found no binary"
(cd outdated && assert_fails "too old" proftally run -- ./old)
assert_status 1 proftally report outdated/old.profraw --binaries=outdated --binaries=outdated/old
assert_equal "$(grep -c 'has version 3' stderr)" 1
