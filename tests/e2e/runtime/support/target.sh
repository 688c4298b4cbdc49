# shellcheck shell=bash
# With RUNTIME_TARGET=NAME the runtime's tests build and run their programs for another target.
# platforms/support/targets/NAME.sh describes it:
#
#   TARGET_OPTIONS           clang's options for the runtime and for the tests' programs
#   PROGRAM_OPTIONS          more for the programs and libraries alone, after all others
#   DYNAMIC_PROGRAM_OPTIONS  and more for a program that is not static
#   CXX_OPTIONS              and more for C++, before all others
#   CLANG_22_OPTIONS         and more for clang 22, to find LLVM's own runtimes
#   RUST_TARGET              rustc's name for it, if it takes the rustc in $CROSS
#   RUSTC_OPTIONS            for rustc
#   FROM_CROSS               the features that need $CROSS, from scripts/install-cross-libraries.sh
#   IS_STATIC                set if every program is
#   EMULATOR                 the qemu-user that runs them, if the machine cannot
#   SHARE                    which part of a long sweep it takes, from 0
#   LACKS                    for each test or feature that does not apply there, the reason
# shellcheck disable=SC2034
TARGET_OPTIONS=() PROGRAM_OPTIONS=() DYNAMIC_PROGRAM_OPTIONS=() CXX_OPTIONS=() CLANG_22_OPTIONS=()
RUST_TARGET='' RUSTC_OPTIONS=() FROM_CROSS='' IS_STATIC='' EMULATOR='' SHARE=0 SHARES=1
CROSS=$TOOLCHAINS/cross
declare -A LACKS=()
HOST_PATH=$PATH

# has FEATURE...
has() {
  local feature
  for feature; do [[ -z ${LACKS[$feature]:-} ]] || return 1; done
}

# only_with FEATURE...: ends the test here on a target that lacks one.
only_with() {
  local feature
  for feature; do
    if ! has "$feature"; then echo "does not apply from here on: ${LACKS[$feature]}" && exit 0; fi
  done
  for feature; do
    [[ " $FROM_CROSS " != *" $feature "* || -d $CROSS ]] || missing "$feature for $RUNTIME_TARGET"
  done
}

# if_has FEATURE WORD...: prints the words, on a target that has it.
if_has() { if has "$1"; then echo "${@:2}"; fi; }

# sanitizers: prints the names of those that the target has.
sanitizers() {
  local name
  for name in address memory thread; do if_has sanitizers "$(if_has $name $name)"; done
}

# repeats COUNT: for what is repeated only to make a race likely, or a program large. The code at
# stake is mostly the same for all targets, so the others take fewer. An emulator does each round far
# more slowly, and so leaves more room for the race in it.
repeats() {
  if [[ $EMULATOR ]]; then echo $(($1 / 20)); elif [[ ${RUNTIME_TARGET:-} ]]; then echo $(($1 / 5)); else echo "$1"; fi
}

# on_host COMMAND...: with the compilers for this machine.
on_host() { PATH=$HOST_PATH "$@"; }

aim_compilers_at_target() {
  local version driver real first
  mkdir "$SCRATCH/target"
  for version in $CLANG_VERSIONS; do
    for driver in clang clang++; do
      real=$(command -v "$driver-$version") || real=$TOOLCHAINS/$version/bin/$driver
      [[ -x $real ]] || continue
      first=()
      [[ $version != 22 ]] || first+=("${CLANG_22_OPTIONS[@]}")
      [[ $driver == clang ]] || first+=("${CXX_OPTIONS[@]}")
      cat >"$SCRATCH/target/$driver-$version" <<S
#!/bin/bash
[[ \$* != *-header* ]] || exec ${real@Q} -Qunused-arguments ${TARGET_OPTIONS[*]@Q} "\$@"
more=(${DYNAMIC_PROGRAM_OPTIONS[*]@Q})
[[ -z "$IS_STATIC" ]] || more=(-static)
[[ " \$* " != *" -shared "* && " \$* " != *" -static"* ]] || more=()
exec ${real@Q} -Qunused-arguments ${first[*]@Q} ${TARGET_OPTIONS[*]@Q} "\$@" ${PROGRAM_OPTIONS[*]@Q} "\${more[@]}"
S
    done
  done
  chmod +x "$SCRATCH"/target/*
  PATH=$SCRATCH/target:$PATH
}

# use_target_runtime OPTION...: later builds link a runtime that was compiled with these too.
# shellcheck disable=SC2120
use_target_runtime() {
  local words=(clang-22 "${TARGET_OPTIONS[@]}" "$@") archive
  archive=$(on_host proftally flags --link --cc="${words[*]@Q}" | grep -o '[^ ,]*/libproftally_rt\.a')
  read -ra LINK <<<"$(proftally flags --link)" # which suit every release of clang
  LINK=("${LINK[@]/"$BUILD/lib/proftally/libproftally_rt.a"/$archive}")
}

# use_rust: has `rustc` build for the target, and sets RUST_FLAGS to those that link the runtime.
use_rust() {
  local words=(clang-22 "${TARGET_OPTIONS[@]}") asked=() compiler
  need rustc
  if [[ ${RUNTIME_TARGET:-} ]]; then
    compiler=("$(on_host command -v rustc)")
    [[ -z $RUST_TARGET ]] || compiler=(env "LD_LIBRARY_PATH=$CROSS/usr/lib/x86_64-linux-gnu"
      "$CROSS/usr/bin/rustc" "--target=$RUST_TARGET")
    compiler+=("-Clinker=$SCRATCH/target/clang-22" "${RUSTC_OPTIONS[@]}")
    printf '#!/bin/bash\nexec %s "$@"\n' "${compiler[*]@Q}" >"$SCRATCH/target/rustc"
    chmod +x "$SCRATCH/target/rustc"
    hash -r
    asked=("--cc=${words[*]@Q}" ${RUST_TARGET:+"--target=$RUST_TARGET"})
  fi
  read -ra RUST_FLAGS <<<"$(on_host proftally flags --rust "${asked[@]}")"
}

if [[ ${RUNTIME_TARGET:-} ]]; then
  SHARES=9 # one for each target
  # shellcheck disable=SC1090
  source "$TESTS/e2e/platforms/support/targets/$RUNTIME_TARGET.sh"
  LACKS+=([decoder]="it builds nothing for the target" [flags]="platforms/first_use.sh has that")
  only_with "$(basename "$0" .sh)"
  if [[ $EMULATOR && -z ${IS_EMULATING:-} ]]; then
    need "$EMULATOR"
    need_root
    trap - ERR
    IS_EMULATING=1 bash "$TESTS/e2e/platforms/support/emulate.sh" "$(command -v "$EMULATOR")" \
      bash "$HERE/${0##*/}"
    exit
  fi
  aim_compilers_at_target
  # shellcheck disable=SC2119
  use_target_runtime
fi
