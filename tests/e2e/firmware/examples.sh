# Each example goes from source to a coverage report with one command.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
need qemu-system-arm node

for version in 14 22; do
  need "clang-$version" "ld.lld-$version"
  CC=clang-$version "$ROOT/examples/firmware/run.sh" --format=lcov -o ../firmware.info
  for line in DA:6,5 DA:7,0 DA:9,3 DA:10,2; do
    grep -qx "$line" firmware.info || fail "clang $version: firmware.info lacks $line"
  done
  assert_equal "$(grep -c '^SF:' firmware.info)" 1 "files in the report"
  assert_contains firmware-out/console.log heating
  proftally show --binary-ids firmware-out/console.log >ids
  assert_contains ids "$(readelf -n firmware-out/thermostat.elf | sed -n 's/.*Build ID: //p')"

  CC=clang-$version "$ROOT/examples/wasm/run.sh" --format=lcov -o ../wasm.info >output
  assert_contains output "25 primes below 100"
  for line in DA:7,100 DA:8,0 DA:11,73 DA:12,27; do
    grep -qx "$line" wasm.info || fail "clang $version: wasm.info lacks $line"
  done
done
