# Each command has a well-formed manual page with every option that --help lists.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need groff
# check_command WORD...
check_command() {
  local name="proftally $*" option inner
  name=${name% }
  proftally "$@" --help >help
  assert_status 0 groff -man -ww -Tascii -P-cbou -rLL=200n "$SHARE/man/man1/${name// /-}.1"
  assert_same stderr /dev/null
  assert_contains stdout "$(sed -n '1s/\.$//p' help)"
  while read -r option; do
    assert_contains stdout "$option"
  done < <(sed -nE '/^Options:/,$s/^  (-[^ ]+( -[^ ]+)?).*/\1/p' help)
  while read -r inner; do
    check_command "$@" "$inner"
  done < <(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p' help)
  echo "$name" >>checked
}
check_command

assert_contains checked "proftally cov show"
assert_equal "$(find "$SHARE/man" -type f | wc -l)" "$(wc -l <checked)" pages
assert_contains "$SHARE/man/man1/proftally-merge.1" "NOT SUPPORTED"
