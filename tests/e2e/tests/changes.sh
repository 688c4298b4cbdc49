# A change selects the tests that it can affect, and more only when in doubt.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"

write_project
start_checkout
printf '%s\n' check stdout stderr >.gitignore
echo text >README
printf '\0' >input.bin
commit first .
build_project
SUITE="for name in $NAMES; do proftally test \$name -- sh -c \"echo \$name >>../ran; ./check \$name\"; done"
assert_status 0 proftally run --per-test -- sh -c "$SUITE"

# selects EXPECTED COMMAND...: after that edit, by git, and by a diff whether or not it is applied.
selects() {
  "${@:2}"
  git add -AN
  git diff HEAD >../change.diff
  assert_equal "$(tests --since=HEAD)" "$1" "${*:2}"
  assert_equal "$(tests --diff=../change.diff)" "$1" "${*:2}, as a diff"
  git reset -q --hard
  assert_equal "$(tests --diff=../change.diff)" "$1" "${*:2}, not applied"
}
SIGN="large negative small"
selects negative sed -i '4s/-1/-2/' sign.c
selects "large small" sed -i '5s/>/>=/' sign.c
selects small sed -i '7s/1/3/' sign.c
selects "$SIGN" sed -i 4d sign.c
selects "$SIGN" sed -i '3a n++;' sign.c
selects "large small" sed -i '6a n++;' sign.c
selects "day week" sed -i '6s/1/0 + 2/' days.c
selects "day week" sed -i '1s/7/8/' days.c
selects "day week" git rm -q days.c
selects "day week" git mv days.c weeks.c
selects "$SIGN" sed -i 's/STEP = 2/STEP = 3/' limits.h
selects "$SIGN" sed -i 's/10/12/' limits.h
selects "$SIGN" sed -i '2s/int n/long n/' sign.c
selects "$SIGN" sed -i -e '3s|^|/*|' -e '4s|$|*/|' sign.c
selects "" sed -i '1i /* a remark */' sign.c
selects "" sed -i 's/return 0/return 1/' data.c
selects "$NAMES" sed -i 's/42/43/' data.c
selects "$NAMES" cp README new.c
selects "$NAMES" cp check input.bin
selects "$NAMES" sed -i s/text/words/ README
assert_contains stderr "all tests are selected: README has changed"
printf '[report]\nignore-changes = README\n' >proftally.ini
commit settings proftally.ini
selects "" sed -i s/text/words/ README
printf '[report]\nprofile-dir = elsewhere\n' >other.ini
assert_equal "$(tests --settings=other.ini --profile-dir=.proftally sign.c:4)" negative
rm other.ini

# affected: the tests that `run --affected` runs.
affected() {
  build_project
  : >../ran
  assert_status "${STATUS:-0}" proftally run --since=HEAD --affected "$@" -- sh -c "$SUITE"
  paste -sd' ' ../ran
}
assert_equal "$(affected)" ""
assert_contains stderr "no test is affected"
sed -i 's/return 0/return 1/' data.c
assert_equal "$(STATUS=2 affected --fail-under-lines=50)" ""
git checkout -q data.c

# The others keep the version that they ran, and a test that has failed stays selected.
sed -i -e '4s/-1/-2/' -e '1i // one more line' sign.c
assert_equal "$(affected)" negative
assert_equal "$(tests sign.c:7)" large
assert_equal "$(tests sign.c:5)" negative
commit broken sign.c
assert_equal "$(tests --since=HEAD)" negative
sed -i '5s/-2/-1/' sign.c
SUITE+="; proftally test new -- sh -c 'echo new >>../ran; ./check day'"
assert_equal "$(affected)" "negative new"
commit mended sign.c
assert_equal "$(tests --since=HEAD)" ""
assert_fails "needs --since" proftally run --affected -- true

# What runs outside the tests, such as a generator, may affect any of them.
assert_status 0 proftally run --per-test -- sh -c "./check week; $SUITE"
selects "answer day large negative new small week" sed -i '7s/week/8/' days.c
