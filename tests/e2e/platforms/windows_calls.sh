# The runtime for Windows, under wine: its calls, names, files and libraries.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
need llvm-readobj-22

check_calls() {
  # A function that is running, as main is, goes on counting in the new place.
  run 7 first.profraw app.exe work 1 name second.profraw work 10 kill
  assert_calls tick 11 second.profraw
  assert_calls work 2 second.profraw
  [[ ! -e first.profraw ]] || fail "the first file is still there"
  run 0 dump.profraw app.exe work 1 reset work 10 write write work 100 dump work 1000
  assert_calls tick 110 dump.profraw
  run 7 again.profraw app.exe work 1 dump work 10 reset work 100 kill
  assert_calls tick 101 again.profraw
  for _ in 1 2; do run 0 unused.profraw app.exe stream object.profraw work 3 atexit; done
  assert_calls tick 6 object.profraw
  assert_calls in_exit_handler 2 object.profraw

  # Threads count while their pages are replaced, and the host's handler sees no fault.
  # Wine maps plain memory just before each view, so a run that counts at that instant is repeated.
  for _ in 1 2 3 4 5; do
    rm -rf moves
    run 0 start.profraw pgo.exe catch start 2000000 move join
    (($(llvm_count tick moves/*) < 8000000)) || break
  done
  assert_calls tick 8000000 moves/*
  assert_targets 2000000 6000000 moves/*
  # The process ends while threads count.
  run 5 busy.profraw pgo.exe start 2000000000 work 1000 quit
  (($(llvm_count tick busy.profraw) >= 1000)) || fail "counts were lost"
  # A real fault is still the host's, also after pages have been replaced.
  run 99 crash.profraw app.exe catch name crashed.profraw work 2 crash
  assert_calls tick 2 crashed.profraw

  for ending in write quit; do
    LLVM_PROFILE_NO_MMAP=1 run 0 memory/%m.profraw pgo.exe work 8
    LLVM_PROFILE_NO_MMAP=1 run 5 memory/%m.profraw pgo.exe work 4 $ending quit
  done
  assert_targets 6 18 memory/*
  assert_equal "$(find memory -type f | wc -l)" 1 "files in the pool"
}

check_names() {
  local here long pattern
  here=$(windows_path .)
  long=$(printf 'long folder/%.0s' {1..30})
  mkdir elsewhere
  for pattern in "$here\\n/a.profraw" "${here//\\//}/n/a.profraw" "${here#Z:}\\n\\a.profraw" \
    'Z:n\a.profraw' 'n\..\n\a.profraw' "\\\\?\\$here\\n\\a.profraw"; do
    rm -rf n
    run 0 "$pattern" app.exe work 2 cd elsewhere dump reset work 1
    assert_calls tick 3 n/a.profraw
  done
  run 0 "${long}a.profraw" app.exe work 2
  assert_calls tick 2 "${long}a.profraw"
  # Without %m a run replaces the last one's file.
  run 7 n/a.profraw app.exe work 5 kill
  run 0 n/a.profraw app.exe work 4
  assert_calls tick 4 n/a.profraw
  assert_equal "$(ls -A n)" a.profraw "files"
  # Wine takes TMP from its registry, so only a Windows program can set it.
  (unset TMPDIR && run 0 %t/a.profraw cmd /c "set TMP=$here\\temporäry&& app.exe work 6")
  assert_calls tick 6 temporäry/a.profraw
  run 0 NUL app.exe work 1
  assert_equal "$(find elsewhere . -maxdepth 1 -iname 'nul*' -o -name '.proftally.*')" "" "leftovers"

  local id
  id=$(llvm-readobj-22 --coff-debug-directory app.exe | sed -n 's/.*PDBGUID: .*-\(.*\)}/\L\1/p')
  run 0 id/%b.profraw app.exe
  [[ $(ls id) == ????????????????????"$id".profraw && $id ]] || fail "$(ls id) does not end with $id"
  llvm-profdata-22 show --binary-ids id/* >ids
  assert_contains ids "$(basename id/* .profraw)"
}

check_files() {
  # A live process keeps its segment while others come, fold nothing and go.
  hold live/%m.profraw pgo.exe work 4 wait go work 40
  assert_calls tick 4 live/*
  run 7 live/%m.profraw pgo.exe work 400 kill
  run 0 live/%m.profraw pgo.exe work 4000
  release
  assert_targets 1111 3333 live/*

  # A file that is removed during the run comes back.
  hold gone/a.profraw app.exe work 4 wait go work 1
  rm -r gone
  release
  assert_calls tick 5 gone/a.profraw
  run 0 deleted.profraw app.exe work 4 remove deleted.profraw work 2
  assert_calls tick 6 deleted.profraw

  LLVM_PROFILE_FILE=lost.profraw assert_status 0 wine app.exe lose work 4
  assert_contains stderr "or its disk failed"
  assert_calls tick 4 lost.profraw

  local pool=(live/*)
  echo rubbish >"${pool[0]}"
  LLVM_PROFILE_FILE=live/%m.profraw assert_status 0 wine pgo.exe work 4
  assert_contains stderr "is damaged; it was set aside"
  assert_calls tick 4 live/*
  LLVM_PROFILE_FILE=Q:/none/a.profraw assert_status 0 wine app.exe work 1
  assert_contains stderr "these counts are not saved"
}

check_libraries() {
  # In a host that has the runtime, and in one that has not.
  run 7 'shared/one.profraw' app.exe load plugin.dll call unload load plugin.dll call kill
  assert_calls enter_library 2 shared/*
  assert_calls tick 1 shared/*
  run 7 'alone/%m.profraw' ../bare.exe load plugin.dll call unload load plugin.dll call kill
  run 5 'alone/%m.profraw' ../bare.exe load plugin.dll call quit
  assert_calls enter_library 3 alone/*
  assert_calls in_library_destructor 2 alone/*
}

printf 'void __llvm_profile_%s(void) {}\n' begin_counters dump write_file reset_counters set_file{name,_object} >none.c
windows_clang -w "$SOURCES/program.c" none.c -o bare.exe
for kind in mingw msvc; do
  mkdir "$SCRATCH/work/$kind"
  cd "$SCRATCH/work/$kind"
  build $kind app.exe program.c "${COVERAGE[@]}"
  build $kind pgo.exe program.c -fprofile-generate
  build $kind plugin.dll library.c "${COVERAGE[@]}"
  check_calls
  check_names
  check_files
  check_libraries
done
