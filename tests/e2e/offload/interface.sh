# What compilers 16 to 23 emit, odd strings, unknown layouts and a device that is slow.
# Labels: asan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

clang-22 -shared -fPIC stand_in.c -o libstand_in.so
link=(-L. -lstand_in "-Wl,-rpath,$PWD")
include=-I$ROOT/runtime/omp_profiler

for version in 22 23; do
  need "clang-$version"
  "clang-$version" -fsyntax-only "$include" check_declarations.c
done

for version in 16 17 18 19 20 21 22 23; do
  need "clang-$version"
  "clang-$version" -g -c "$include" -fopenmp "-fopenmp-targets=$(uname -m)-pc-linux-gnu" \
    --offload-host-only host_half.c
  clang-22 host_half.o "${link[@]}" -o host_half
  profile ./host_half
  assert_equal "$(query '.variables[] | .name, .bytes_to_device, .bytes_from_device')" \
    "pointer[0:100] 400 0 result 0 4" "variables from clang $version"
  assert_equal "$(query '.constructs[].line, (.devices[0].mappings[] | .name, .size)')" \
    "$(line host_half.c kernel) global 40" "places from clang $version"
  assert_equal "$(query '.notes | length')" 1 "notes from clang $version"
done

clang-22 "$include" by_hand.c "${link[@]}" -o by_hand
profile ./by_hand entries
assert_contains report.json "offload entries have an unknown layout"
profile ./by_hand arguments
assert_contains report.json "Kernel arguments of version 99 have an unknown layout"

profile ./by_hand changed
assert_equal "$(findings)" "leaked_mapping:page:1:1"
profile ./by_hand unchanged
assert_equal "$(findings)" "leaked_mapping:page:1:1 round_trip:page:2:1"

odd=(./by_hand names ';C:\é;x\a.c;f;99999999999999999999;1;;' $';<b>"\e[2J\xff;C:\\a b.c;7;2;;')
profile "${odd[@]}"
assert_equal "$(query '.constructs[0] | .file, .line')" 'C:\é;x\a.c 0'
assert_equal "$(query '.variables[0] | .name[:4], .file, .line')" '<b>" C:\a b.c 7'
assert_status 0 proftally offload --format=trace -o report.json "${odd[@]}"
assert_equal "$(query '[.traceEvents[].name[:4]] | index("<b>\"") > 0')" true
assert_status 0 proftally offload --format=html -o report.html "${odd[@]}"
assert_lacks report.html '<b>"'
assert_status 0 proftally offload "${odd[@]}"
assert_lacks stderr $'\e'
