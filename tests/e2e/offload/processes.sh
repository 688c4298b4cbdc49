# Peaks, crashes, children and libraries, and a program that is left as it was.
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

build life.c -D_GNU_SOURCE
table() { query ".devices[0].$1 | sort_by(.size)[] | \"\(.name):\(.dynamic_references)\""; }

profile ./life peak
assert_equal "$(table peak_mappings)" "resident:2 large[0:10 * N]:1"
assert_equal "$(query '.devices[0] | .peak_bytes, (.mappings | length)')" "88000 0"

assert_status 139 proftally offload -o report.txt ./life crash_in_kernel
assert_contains report.txt "in target at life.c:$(line life.c crash)"
grep -A2 'Mappings at the crash' report.txt | grep -qE ' 8000 +2 +0 +resident' || fail "no table"
assert_status 137 proftally offload --format=json -o report.json ./life killed
assert_equal "$(table mappings) $(query '.signal, .launches') $(findings)" "resident:1 9 3 "

if ((RELEASE > 16)); then # whose libomp hangs in a forked child, profiled or not
  profile ./life forks
  assert_equal "$(query '.launches, .bytes_to_device, (.devices | length)') $(findings)" "131 8000 3 "
fi
profile sh -c "./life peak; cd /; '$PWD/life' peak"
assert_equal "$(variable resident bytes_to_device)" 16000

build plugin.c -shared -fPIC -DGLOBAL=global_a -DLOCAL=local_a -o a.so
build plugin.c -shared -fPIC -DGLOBAL=global_b -DLOCAL=local_b -o b.so
profile ./life plugins ./a.so ./b.so
assert_equal "$(variable local_a bytes_to_device) $(variable local_b bytes_to_device)" "64 64"
assert_equal "$(table mappings)" ""
for libraries in -lc -fopenmp; do
  clang-22 loader.c -Wl,--no-as-needed "$libraries" -o loader
  profile ./loader ./a.so
  assert_equal "$(variable local_a bytes_to_device) $(table mappings)" "32 global_a:infinite"
done

assert_status 42 ./life observant <<<x
mv stdout expected.out
mv stderr expected.err
mkdir temporary
for limit in unlimited 1000; do
  TMPDIR=temporary assert_status 42 proftally offload --format=json -o report.json \
    bash -c "ulimit -f $limit; ./life observant" <<<x
  assert_same stdout expected.out
  assert_same stderr expected.err
done
assert_contains report.json "Recording stopped early"
assert_equal "$(ls -A temporary)" ""

clang-22 -shared -fPIC own_tool.c -o tool.so
OMP_TOOL_LIBRARIES=$PWD/tool.so profile ./life peak
assert_equal "$(<stdout) $(variable resident bytes_to_device)" "the program's own tool 8000"
LD_PRELOAD=$PWD/tool.so profile ./life peak
assert_equal "$(<stdout)" "the program's own tool"
OMP_TARGET_OFFLOAD=disabled profile ./life peak
assert_contains report.json "ran on the host"

# Neither the record nor the process grows with the number of events.
for steps in 10000 100000; do
  profile time -f %M -o "$steps.kilobytes" ./life long_run "$steps"
  assert_equal "$(<stdout) $(query .launches)" "65536 $steps"
done
(($(<100000.kilobytes) - $(<10000.kilobytes) < 2000)) || fail "memory grew with the run"
