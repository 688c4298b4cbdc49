# The runtime and the reports read compressed bundles.
# Labels: asan
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"
need python3

coverage=(-O1 -fprofile-instr-generate -fcoverage-mapping --offload-compress)
report() { proftally report profiles --binaries=. --all-sources --format=lcov -o report.info; }
check() {
  for STANDIN_MEMORY in no-hsa variables; do
    run ./program split repeat
    assert_equal "$(counts split profiles) $(entry_count repeat profiles)" "64 10 64" "$1"
  done
  assert_status 0 report
  assert_equal "$(<stderr)" "" "messages"
  assert_contains report.info DA:14,10
  assert_contains report.info DA:7,128
}

for version in 2 3; do
  export COMPRESSED_BUNDLE_FORMAT_VERSION=$version
  compile kernels "${coverage[@]}"
  compile second "${coverage[@]}" --no-offload-new-driver
  compile_object only_data "${coverage[@]}"
  link program "$SUPPORT/driver.c" kernels.o second.o only_data.o
  assert_equal "$(grep -aoP "CCOB\x0$version\x00\x01\x00" program | wc -l)" 3 "zstd bundles"
  check "version $version"
done

# edit OFFSET BYTES: changes the first bundle of a copy of the program.
mv program ../intact
edit() {
  python3 -c 'import sys
data = bytearray(open("../intact", "rb").read())
at, new = data.index(b"CCOB\3") + int(sys.argv[1]), bytes.fromhex(sys.argv[2])
data[at:at + len(new)] = new
open("program", "wb").write(data)' "$@"
}
edit 32 00000000
proftally merge profiles -o merged.profdata
assert_fails "compressed data is damaged" proftally cov report -instr-profile=merged.profdata program
edit 4 09
assert_status 0 proftally cov report -instr-profile=merged.profdata program
assert_contains stderr "of an unknown version"
edit 16 0000000001
assert_status 0 proftally cov report -instr-profile=merged.profdata program
assert_contains stderr "expands past the limit"

echo "Without libzstd the program runs unharmed, and says what is missing"
sed 's/libzstd\.so\.1\x00/libnone.so.1\x00/' ../intact >program
chmod +x program
assert_status 0 ./program split
assert_contains stderr "its device code is compressed, and libzstd.so.1 is not installed"
