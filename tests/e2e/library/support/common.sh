# Shared by the tests of the library and the packages, after lib.sh.

# Puts `cc` and `clang` on PATH, as the docs call them. cc is the compiler that built the library,
# with its sanitizers and with warnings as errors.
provide_compilers() {
  need clang-22 clang++-22
  local compiler
  compiler=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
  printf '#!/bin/bash\nexec %q -Wall -Wextra -Wpedantic -Werror %s "$@"\n' \
    "$(command -v "$compiler")" "${PROFTALLY_SANITIZE:+-fsanitize=$PROFTALLY_SANITIZE}" \
    >"$SCRATCH/tools/cc"
  chmod +x "$SCRATCH/tools/cc"
  ln -s "$(command -v clang-22)" "$SCRATCH/tools/clang"
  ln -s "$(command -v clang++-22)" "$SCRATCH/tools/clang++"
}

# use_prefix FOLDER: makes an installation, or the build tree, the one that every tool finds.
use_prefix() {
  export PATH=$1/bin:$PATH PKG_CONFIG_PATH=$1/lib/pkgconfig LD_LIBRARY_PATH=$1/lib
  export CMAKE_PREFIX_PATH=$1
}

# follow_doc PAGE [HEADING]: does what a page in docs/, or one section of it, says. A block that
# starts with a file's name in a comment is saved. A `sh` block is run. So is a `console` block,
# whose output must be as shown. Any other block fails the test, so none goes unchecked.
follow_doc() {
  local block name
  rm -rf "$SCRATCH/blocks" && mkdir "$SCRATCH/blocks"
  awk -v wanted="${2:-}" -v folder="$SCRATCH/blocks" '
    /^```/ { file = open ? "" : sprintf("%s/%03d.%s", folder, ++count, substr($0, 4)); open = !open; next }
    !open && /^## / { heading = substr($0, 4) }
    open && (wanted == "" || heading == wanted) { print >file }' "$ROOT/docs/$1"
  for block in "$SCRATCH"/blocks/*; do
    name=$(sed -nE '1s,^(/\*|#|//) ([[:alnum:]./_-]+)( \*/)?$,\2,p' "$block")
    if [[ $name ]]; then
      install -D -m 644 "$block" "$name"
    elif [[ $block == *.sh ]]; then
      bash -euo pipefail "$block"
    elif [[ $block == *.console ]]; then
      bash -euo pipefail <(sed -n 's/^\$ //p' "$block") >"$block.actual" 2>&1 || true
      { grep -v '^\$ ' "$block" || true; } >"$block.expected"
      assert_same "$block.expected" "$block.actual"
    else
      fail "cannot follow $block of $1"
    fi
  done
}
