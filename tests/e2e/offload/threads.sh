# Threads that share mappings lose no count. Sanitizer builds check the preloaded library too.
# Labels: asan tsan
# shellcheck source=tests/e2e/offload/programs/lib.sh
. "$(dirname "$0")/programs/lib.sh"

flags=()
if [[ ${PROFTALLY_SANITIZE:-} ]]; then
  # The programs only link the sanitizer's runtime: -fsanitize would reach their device images too.
  [[ $PROFTALLY_SANITIZE == thread ]] && runtime=tsan || runtime=asan
  runtime=$(clang-22 -print-file-name="libclang_rt.$runtime-$(uname -m).so")
  flags=("$runtime" "-Wl,-rpath,${runtime%/*}")
  mkdir -p tree/bin tree/lib/proftally
  cp "$BUILD/bin/proftally" tree/bin
  PATH=$PWD/tree/bin:$PATH
  # Hiding ThreadSanitizer keeps the library from giving OMPT up to libomp's race detector.
  clang-22 -g -shared -fPIC -fvisibility=hidden "-fsanitize=$PROFTALLY_SANITIZE" -D_GNU_SOURCE \
    -D__tsan_init=absent "-I$ROOT/src" "-I$ROOT/runtime/omp_profiler" \
    "$ROOT"/runtime/omp_profiler/{.,model,support}/*.c \
    "-Wl,--version-script=$ROOT/runtime/omp_profiler/versions.map" -o tree/lib/proftally/libproftally_maps.so
  export ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=ignore_noninstrumented_modules=1
fi

build threads.c "${flags[@]}"
for tool in "${TOOL_STATES[@]}"; do
  OMP_TOOL=$tool profile ./threads
  assert_equal "$(variable 'own[0:N]' bytes_to_device bytes_from_device allocations launches)" \
    "16000000 16000000 2000 2000"
  assert_equal "$(variable '(omp_target_alloc)' allocations)" 2000
  assert_equal "$(query '.devices[] | .device, (.mappings + .blocks | length)')" "0 0 1 0"
done

# One thread's reading back must not silence the log for the others.
if ((RELEASE > 16)); then
  LIBOMPTARGET_INFO=32 profile ./threads
  assert_equal "$(grep -o 'Copying data from [a-z]*' stderr | sort | uniq -c | awk '{ print $1 }' | paste -sd' ')" \
    "2000 4000" "copies logged in each direction"
fi

if [[ ${PROFTALLY_SANITIZE:-} == *address* ]]; then
  for program in totals random_maps; do
    build "$program.c" "${flags[@]}"
    assert_status 0 proftally offload --format=html -o report.html "./$program" 1
    OMP_TOOL=disabled profile "./$program" 2
  done
fi
