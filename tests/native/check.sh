#!/bin/bash
# Tests an installation on the machine itself, whatever its system. It needs only bash, proftally on
# PATH, and clang 18 or later as $CC. With rustc on PATH it tests Rust too.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
CC=${CC:-clang}
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT # Windows keeps a folder that a process is in
mkdir "$work/a projéct" && cd "$work/a projéct"
cp "$here"/*.c .

expect() {
  [[ $2 == "$3" ]] || { echo "FAIL: $1: expected '$3', got '$2'" >&2 && exit 1; }
  echo "ok: $1"
}

# count FILE LINE ARGUMENT...: that line's count in a report.
count() {
  proftally report --format=lcov "${@:3}" | tr -d '\r' | sed -n "/^SF:.*$1/,/^end/s/^DA:$2,//p"
}

# build OPTION...: the program, and its shared library.
build() {
  local -a flags
  eval "flags=($(proftally flags --compile --link --cc="$CC"))"
  case $(uname) in
  MINGW* | MSYS*)
    $CC "$@" "${flags[@]}" -shared work.c -o work.dll
    # Clang for MSVC links the import library, and clang for MinGW the DLL itself.
    $CC "$@" "${flags[@]}" main.c -L. -lwork -o app.exe
    ;;
  *)
    $CC "$@" "${flags[@]}" -shared -fPIC work.c -o "$PWD/libwork.so"
    $CC "$@" "${flags[@]}" main.c "$PWD/libwork.so" -o app
    ;;
  esac
}

build -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
for ending in return abort kill; do
  (LLVM_PROFILE_FILE=$ending/%m.profraw ./app $ending || true) 2>ending.log
  expect "counts after $ending" "$(count work.c 7 $ending --binaries=.)" 10000
done

for ending in return return return return kill kill abort abort; do
  (LLVM_PROFILE_FILE=pool/%m.profraw ./app $ending || true) 2>>ending.log &
done
wait
expect "eight processes at once" "$(count work.c 7 pool --binaries=.)" 80000
proftally report pool --binaries=. --include=work.c --fail-under-mcdc=100 --write=html:pages >table
expect "an HTML report" "$(ls pages/index.html)" pages/index.html

proftally run --write=snapshot:run.tally -- ./app >table
expect "a run, and its snapshot" "$(count main.c 14 run.tally)" 40000
proftally merge pool return -o sum.profdata
expect "a merge" "$(proftally cov export --format=lcov "$(ls app.exe 2>ls.log || echo app)" -instr-profile=sum.profdata |
  tr -d '\r' | sed -n 's/^DA:14,//p')" 360000

build -fprofile-generate -O1
(LLVM_PROFILE_FILE=pgo/%m.profraw ./app kill || true) 2>ending.log
proftally merge pgo -o pgo.profdata
expect "call targets after a kill" \
  "$(proftally merge --text pgo -o - | tr -d '\r' | sed -n 's/.*one_step:\([0-9]*\)$/\1/p')" 40000
$CC -fprofile-use=pgo.profdata -O1 -Werror -c main.c

if command -v rustc >rustc.log; then
  printf 'fn main() {\n    for _ in 0..7 {\n        print!("");\n    }\n    std::process::abort();\n}\n' >main.rs
  eval "rustc -Cinstrument-coverage $(proftally flags --rust) main.rs"
  (LLVM_PROFILE_FILE=rust/%m.profraw ./main || true) 2>ending.log
  expect "Rust's counts after abort" "$(count main.rs 3 rust --binaries=.)" 7
fi
