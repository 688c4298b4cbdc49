# shellcheck shell=bash
# Shared by the Cargo tests, after lib.sh.
source "$TESTS/e2e/report/support/build.sh"
need cargo rustc
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS RUSTC_WRAPPER CARGO_TARGET_DIR
export CARGO_NET_OFFLINE=true CARGO_TERM_COLOR=never CARGO_PROFILE_DEV_DEBUG=false

# put FILE [LINE...]: writes the lines, or else standard input.
put() {
  mkdir -p "$(dirname "$1")"
  if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi >"$1"
}

# package FOLDER NAME [LINE...]: a manifest that ends with the lines.
package() {
  put "$1/Cargo.toml" '[package]' "name = \"$2\"" 'version = "0.1.0"' "edition = \"${EDITION:-2021}\"" "${@:3}"
}

# covered [OPTION...] -- COMMAND...: runs it, and prints "FILE LINE:COUNT... FILE ...". proftally must
# have nothing to say, and a later report must be the same. Cargo's messages stay in ./cargo.log.
covered() {
  assert_status 0 proftally run --format=lcov -o "$SCRATCH/run.info" "$@"
  cp stderr cargo.log
  if grep -E '^(note|warning)' stderr | grep -v 'is deprecated in favor of' >&2; then fail "'$*' has messages"; fi
  assert_status 0 proftally report --format=lcov
  assert_equal "$(grep -v "^note: excluded" stderr)" "" messages
  assert_same stdout "$SCRATCH/run.info"
  awk -F'[:,]' -v top="SF:$(cd "${TOP:-.}" && pwd -P)/" '
    /^SF:/ { printf "%s%s", space, index($0, top) == 1 ? substr($0, length(top) + 1) : $0; space = " " }
    /^DA:/ { printf " %s:%s", $2, $3 }' stdout
}

assert_warm() { assert_lacks cargo.log Compiling; }
