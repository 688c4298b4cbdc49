#!/bin/bash
# Profile-guided optimisation from start to end. Usage: demo.sh FOLDER   Needs proftally on PATH.
set -euo pipefail
mkdir -p "$1"
cp "$(dirname "$0")/machine.c" "$1"
cd "$1"
rm -rf profiles
export CC=${CLANG:-clang}

step() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

# shellcheck disable=SC2016 # each command is shown as a user would type it, and then run
{
  echo "Instrument the program, with proftally's runtime:"
  step 'proftally flags --compile --link --cc="$CC" >runtime.flags'
  step '$CC -O2 -fprofile-generate machine.c @runtime.flags -o instrumented'
  printf '\nRun it 200 times, and merge the profiles:\n'
  step 'for n in $(seq 200); do LLVM_PROFILE_FILE=profiles/$n.profraw ./instrumented ${n}000 100 >/dev/null; done'
  step 'proftally merge profiles -o machine.profdata'
  step 'proftally show --topn=3 machine.profdata'
  printf '\nRebuild it with the profile, and compare:\n'
  step '$CC -O2 machine.c -o plain'
  step '$CC -O2 -fprofile-use=machine.profdata -Werror machine.c -o optimised'
  TIMEFORMAT='%U seconds'
  step 'time ./plain 1 200000'
  step 'time ./optimised 1 200000'
}
