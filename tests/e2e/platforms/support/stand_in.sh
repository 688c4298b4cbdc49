# shellcheck shell=bash
# Sourced after lib.sh. Runs the tests of other folders against another build of proftally.

# stand_in PROGRAM: makes a tree like $BUILD in $SCRATCH/stand-in, with a copy of PROGRAM in it.
stand_in() {
  local tree=$SCRATCH/stand-in entry
  mkdir -p "$tree/bin" "$tree/libexec"
  cp "$1" "$tree/bin/proftally"
  cp -a "$BUILD/libexec/proftally" "$tree/libexec"
  for entry in lib include; do ln -s "$BUILD/$entry" "$tree/$entry"; done
}

# stand_in_windows BUILD-FOLDER: the same with scripts that start its programs through
# under_wine.sh. Source wine.sh first.
stand_in_windows() {
  local tree=$SCRATCH/stand-in name
  stand_in "$BUILD/bin/proftally"
  export PROFTALLY_UNDER_WINE=1
  add_bridges git sh true false cat c++filt
  for name in bin/proftally libexec/proftally/llvm-{profdata,cov}; do
    rm "$tree/$name"
    printf '#!/bin/bash\n%s\nsource %q\n' \
      "$(printf '%s=%q ' tree "$tree" bridges "$BRIDGES" program "$1/$name.exe" wine "$SCRATCH/tools/wine" native "$BUILD")" \
      "$TESTS/e2e/platforms/support/under_wine.sh" >"$tree/$name"
    chmod +x "$tree/$name"
  done
}

# run_tests AREA/NAME...: runs them all against the stand-in, and fails if any does.
run_tests() {
  local name failed=()
  for name; do
    PROFTALLY_BUILD=$SCRATCH/stand-in bash "$TESTS/e2e/$name.sh" >log 2>&1 && continue
    [[ $? == 77 ]] || failed+=("$name")
    tail -n 20 log >&2
  done
  ((${#failed[@]} == 0)) || fail "these failed: ${failed[*]}"
}

# build_for [--quick] SYSTEM [CMAKE OPTION...]: sets CROSS to the build folder, which tests share.
build_for() {
  CROSS=$BUILD/cross/$1
  [[ $1 != --quick ]] || CROSS=$BUILD/cross/quick-$2
  mkdir -p "$CROSS"
  if ! PROFTALLY_CROSS_BUILD=$CROSS flock "$CROSS/lock" "$ROOT/scripts/build-for.sh" "$@" \
    -DPROFTALLY_WERROR=ON >"$SCRATCH/build.log" 2>&1; then
    tail -n 40 "$SCRATCH/build.log" >&2
    fail "the build for $* failed"
  fi
  # Wine's server may have ended meanwhile, and then each program would start all of wine.
  [[ ! ${WINE_SERVER:-} ]] || start_wine
}

# These spend their time in compilers and in arithmetic, which no system changes.
# shellcheck disable=SC2034
SLOW_AND_PORTABLE=(cargo/{own_flags,trybuild,workspace} cov/{large_inputs,random_programs})

# tests_in AREA... [-- NAME...]: the names of the areas' tests, but for those after the dashes.
tests_in() {
  local areas=() file
  while (($#)) && [[ $1 != -- ]]; do areas+=("$1") && shift; done
  for file in $(cd "$TESTS/e2e" && find "${areas[@]}" -maxdepth 1 -name '*.sh' | sort); do
    [[ " $* " == *" ${file%.sh} "* ]] || echo "${file%.sh}"
  done
}
