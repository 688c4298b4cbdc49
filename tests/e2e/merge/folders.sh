# Which files of a folder are profiles. Every way of merging follows the same rule.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

build_sign
mkdir -p profiles/inner profiles/.git
collect profiles/a.profraw ./sign
cp profiles/a.profraw profiles/inner/no-extension
cp profiles/a.profraw profiles/damaged.profraw
# Each of these is a sound profile, so counting it would show.
for name in .proftally.tmp12 .proftally.b.profraw a.profraw.damaged a.profraw.damaged12 \
  inner/pool.damaged2 .git/a.profraw; do
  cp profiles/a.profraw "profiles/$name"
done
echo '*' >profiles/.gitignore

assert_status 0 proftally merge --dump-input-file-list profiles
assert_same stdout <(printf '1,profiles/%s\n' a.profraw damaged.profraw inner/no-extension)
assert_equal "$(entry_count main profiles)" 3
assert_status 0 proftally report profiles --format=lcov
assert_contains stdout FNDA:3,main

# A file that is named is read, whatever it is called.
assert_equal "$(entry_count main profiles/a.profraw.damaged profiles/.proftally.tmp12)" 2

# Only `report` takes folders that hold other things.
echo 'not a profile' >profiles/notes
assert_fails profiles/notes proftally merge profiles -o merged
assert_status 0 proftally report profiles --format=lcov
assert_contains stdout FNDA:3,main

# shellcheck disable=SC2016 # the inner shell expands them
assert_status 0 proftally run --format=lcov -- sh -c './sign; for file in .proftally/*.profraw; do
  cp "$file" "$file.damaged"; cp "$file" ".proftally/.proftally.${file##*/}"; done'
assert_contains stdout FNDA:1,main
assert_equal "$(entry_count main .proftally)" 1
