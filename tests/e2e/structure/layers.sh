# scripts/check_layers.py notices each kind of fault, in a small tree that is otherwise sound.
source "${0%/*}/../../lib.sh"

need python3
check() { python3 "$ROOT/scripts/check_layers.py" tree; }

# put FILE LINE...
put() {
  mkdir -p "tree/${1%/*}"
  printf '%s\n' "${@:2}" >"tree/$1"
}

fresh_tree() {
  rm -rf tree
  # shellcheck disable=SC2016 # the backticks are Markdown
  put docs/architecture.md '| `src/format/` | Job | All |' '| `src/low/` | Job | `low.h` |' \
    '| `src/high/` | Job | All |' '| `runtime/core/` | Job | `core.h` |'
  put src/format/raw.h ''
  put src/low/low.h 'int pt_a(void);' 'int pt_b(void);'
  put src/low/private.h ''
  put src/low/a.c '#include "low/private.h"' 'int pt_a(void) { return pt_b(); }'
  put src/low/b.c '/* Not a call: pt_a() */' 'int pt_b(void) { return 1; }'
  put src/high/c.c '#include "low/low.h"' 'int pt_c(void) { return pt_a(); }'
  put runtime/core/d.c '#include "format/raw.h"'
}

# refused TEXT FILE LINE...
refused() {
  fresh_tree
  put "${@:2}"
  assert_fails "$1" check
}

fresh_tree
assert_status 0 check
refused "circle: src/low/a.c, src/low/b.c" src/low/b.c 'int pt_b(void) {' '    return pt_a();' '}'
refused "circle: src/low/private.h" src/low/private.h '#include "low/private.h"'
refused "src/low/e.c may not depend on src/high/c.c" src/low/e.c 'int pt_e(void) { return pt_c(); }'
refused "src/low/private.h, which is private" src/high/e.c '#include "low/private.h"'
refused "runtime/core/d.c may not depend on src/low/low.h" runtime/core/d.c '#include "low/low.h"'
refused "disagree about src/low/inner/" src/low/inner/e.c ''
refused "src/high/e.c uses stderr" src/high/e.c 'void pt_e(void) { fflush(stderr); }'
refused "src/high/e.c includes <unistd.h>" src/high/e.c '#include <unistd.h>'
refused "src/high/e.c calls strndup" src/high/e.c 'char *pt_e(void) { return strndup("", 0); }'
refused "src/high/e.c tests _WIN32" src/high/e.c '#ifdef _WIN32' '#endif'

fresh_tree
put runtime/core/deep/e.c 'int pt_e = 1;' 'int pt_f(void) { return pt_d(); }'
put runtime/core/d.c 'int pt_d(void) { return pt_e; }'
assert_fails "circle: runtime/core/d.c, runtime/core/deep/e.c" check
