# A host that is built with a sanitizer gets exact counts and no report. Then the runtime itself is
# built with the sanitizers.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with sanitizers

exercise() {
  rm -rf out
  run out/%m.profraw ./script tick 1 threads 3 1000 copy 9 fork churn 3 write reset
  cp out/*.profraw first
  run out/%m.profraw ./script threads 2 10 merge first name out/p.profraw dump
  assert_calls tick 3141 out/p.profraw
  assert_value 9:1
}

for sanitizer in $(sanitizers); do
  build_script script "${PGO[@]}" "${COMPILE[@]}" -fsanitize="$sanitizer"
  exercise
done

# The runtime's lock is made of atomics, which ThreadSanitizer follows when it has compiled them.
for sanitizers in address,undefined $(if_has thread thread); do
  clang-22 -I"$ROOT/include" "${PGO[@]}" "${COMPILE[@]}" -c "$SUPPORT/script.c"
  clang-22 -fsanitize="$sanitizers" -fno-sanitize=function -fno-sanitize-recover=all -D_GNU_SOURCE \
    -DPT_CHECK_INVARIANTS -I"$ROOT"/{runtime,src,include} script.o "$ROOT/runtime/runtime.c" -o script
  exercise
done
