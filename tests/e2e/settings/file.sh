# proftally.ini holds options and thresholds, loses to the command line, and is not trusted.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p project/{'src [1]',tests} outside && cd project || exit
start_checkout
(cd 'src [1]' && build_sign && rm sign)
echo 'int idle(void) { return 0; }' >tests/idle.c
build app 'src [1]/sign.c' tests/idle.c
assert_status 0 proftally run -- ./app
settings() { printf '%b' "$1" >proftally.ini; }

settings '\xef\xbb\xbf# comment\r\n\r\n[report]\r\n  exclude =\r\n    nothing\r\n    tests/*.c ; why\r\n  format = lcov\r\n  output = out.info\r\n  fail-under-lines = 51\r\n'
(cd tests && assert_status 2 proftally report)
assert_equal "$(grep -c ^SF out.info)" 1
assert_equal "$(files --fail-under-lines=50)" sign.c
assert_equal "$(files --settings=none)" 'sign.c idle.c'
assert_fails 'every source file is left out' proftally report --exclude=sign.c
rm out.info
assert_status 0 proftally report 'src [1]/sign.c'
assert_contains stdout '    4|      0|  if (n == 0)'
[[ ! -e out.info ]] || fail 'a listing wrote the output of the settings'

settings '[path src [[]1]]\nfail-under-lines = 50\n[path tests]\nfail-under-functions = 1\n[report]\nfail-under-file-lines = 1\n'
assert_status 2 proftally report
assert_same stderr <(cat <<'TEXT'
error: tests/idle.c: 0.00% covered (0 of 1) is below --fail-under-file-lines=1
error: [path tests]: 0.00% covered (0 of 1) is below --fail-under-functions=1
TEXT
)
assert_status 0 proftally report --exclude=tests
settings '[report]\nfail-under-file-lines = 1\n[path tests]\nfail-under-file-lines = 0\n'
assert_status 0 proftally report
assert_status 2 proftally report --fail-under-file-lines=1
settings '[path a/path/that/is/longer/than/the/fifty/bytes/of/a/heading]\nfail-under-lines = 1\n'
assert_status 2 proftally report
assert_contains stderr 'bytes/of/a/heading]: no source that was built matches'

settings '[report]\nprofile-dir = kept\nwrite = badge:out/badge.svg\ncargo = never\ninclude-tests = yes\n'
rm -r .proftally
assert_status 0 proftally run -- ./app
assert_contains out/badge.svg 44.4%
assert_equal "$(cd tests && files)" 'sign.c idle.c'

refused() { settings "$2" && assert_fails "proftally.ini: $1" proftally report kept; }
refused "line 3: unknown key 'fail_under_line'; the nearest is 'fail-under-lines'" '[report]\n\nfail_under_line = 1\n'
refused "line 2: unknown key 'exclude' in a [path] section" '[path a]\nexclude = b\n'
refused 'line 1: unknown section [reprot]' '[reprot]\n'
refused "line 1: 'format' comes before any section" 'format = lcov\n'
refused 'line 2: expected [SECTION] or KEY = VALUE' '[report]\nall-sources\n'
refused "line 2: --fail-under-lines takes a number, not 'most'" '[report]\nfail-under-lines = most\n'
refused "line 4: 'output' takes one value" '[report]\noutput = a\n[report]\no = b\n'
refused "line 5: 'fail-under-lines' takes one value" '[report]\nfail-under-lines = 1\n[path a]\nfail-under-lines = 1\nfail-under-lines = 2\n'
refused 'line 2: it is longer than' "[report]\nexclude = $(printf 'a%.0s' {1..300})\n"
ln -s ../outside link && ln -s ../outside/new dangling && ln -s tests/idle.c alias && mkdir pages && ln -s ../../outside pages/coverage
keys=('output = ../outside/a' "output = $SCRATCH/a" 'profile-dir = new/../../outside'
  'output = .git/hooks/pre-commit' 'write = lcov:tests/idle.c' 'write = lcov:link/a' 'output = alias')
if on_windows; then # where wine does not show that these are links, and names have other spellings
  keys+=('output = ..\\outside\\a' 'output = C:/a' 'output = .GIT./hooks/pre-commit' 'output = tests/IDLE.C')
else
  keys+=('output = dangling' 'write = html:pages')
fi
for key in "${keys[@]}"; do
  refused 'line 2: the settings may not write to' "[report]\n$key\n"
done
assert_equal "$(ls -A ../outside)" ''
assert_status 0 proftally report kept --settings=none -o ../outside/a

for key in baseline since diff; do
  settings "[report]\n$key = absent\nfail-on-drop = 0\n"
  assert_fails absent proftally report kept
  assert_equal "$(files kept "--$key=")" 'sign.c idle.c'
done

settings '[report]\noutput = new/folder/all.tally\n'
assert_status 0 proftally report kept
assert_status 0 proftally report new/folder/all.tally -o page.html --write=lcov:other/all.info
assert_contains page.html '<html'
assert_contains other/all.info end_of_record
assert_status 0 proftally report kept -o table.html --format=text
assert_lacks table.html '<html'
