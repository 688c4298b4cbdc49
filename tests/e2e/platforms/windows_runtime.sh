# The runtime for Windows, under wine: counts survive any end and are exact, for MinGW and MSVC.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"

for kind in mingw msvc; do
  mkdir "$SCRATCH/work/$kind"
  cd "$SCRATCH/work/$kind"
  build $kind app.exe program.c "${COVERAGE[@]}"
  build $kind plugin.dll library.c "${COVERAGE[@]}"

  pool="$(windows_path .)\\données 数/%m.profraw"
  run 7 "$pool" app.exe work 1 decide TT kill
  run 3 "$pool" app.exe work 10 decide TF abort
  run 5 "$pool" app.exe work 100 decide FT quit
  # The library calls back as it goes: when it is unloaded, and at the end of the process.
  run 0 "$pool" app.exe load plugin.dll call unload load plugin.dll call atexit
  assert_calls tick 113 données*/*
  assert_calls in_library_destructor 2 données*/*
  assert_calls in_exit_handler 1 données*/*

  # The report finds the binaries by their ids.
  proftally report données* --binaries=. -o report.info >table
  assert_contains report.info FNDA:113,tick
  assert_contains report.info FNDA:2,enter_library
  proftally merge -o all.profdata données*
  proftally cov show --show-mcdc --name=decide --instr-profile=all.profdata app.exe >shown
  assert_contains shown "MC/DC Coverage for Decision: 100.00%"

  build $kind pgo.exe program.c -fprofile-generate
  for ending in kill quit kill write; do
    LLVM_PROFILE_FILE=pool/%m.profraw wine pgo.exe start 20000 join $ending 2>>said &
  done
  wait
  run 0 pool/%m.profraw pgo.exe
  assert_same said /dev/null
  assert_calls tick 320000 pool/*
  assert_targets 80000 240000 pool/*
  assert_equal "$(find pool -type f | wc -l)" 1 "files in the pool"
  assert_equal "$(llvm-profdata-22 show --function=tick pool/* | grep -c '^  tick:')" 1 segments
done
