# From profiles and a folder of binaries, the library writes what `proftally report` does.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"
source "$TESTS/e2e/report/support/build.sh"

provide_compilers
use_prefix "$BUILD"
cc "$HERE/support/report.c" -I"$BUILD/include" -L"$BUILD/lib" -lproftally -pthread -o client

mkdir bin profiles out
build_sign
mv sign bin/
cat >shape.cpp <<'CPP'
template <typename T> T twice(T x) { return x + x; }
int main(int argc, char **) {
  if (argc > 5)
    return 1; // LCOV_EXCL_LINE
  return twice(0);
}
CPP
build bin/shape shape.cpp
collect profiles/sign.profraw bin/sign
collect profiles/shape.profraw bin/shape
cp profiles/sign.profraw profiles/sign.profraw.damaged
echo 'not a profile' >profiles/notes

# same_as_command OPTION...: each of the client's outputs.
same_as_command() {
  local format
  rm -rf expected && mkdir expected
  proftally report profiles --binaries=bin --format=html -o expected/page.html "$@" 2>/dev/null
  for format in text html lcov json cobertura markdown; do
    proftally report profiles --binaries=bin "--format=$format" -o "expected/$format" \
      --project-title=Title --show-expansions "$@" 2>/dev/null
  done
  sed -i 's/ timestamp="[0-9]*"//' expected/cobertura out/cobertura
  diff -r expected out
  rm -r out/*
}

assert_status 0 ./client profiles bin lines=60
assert_equal "$(cat stdout)" "2 files, 9 of 13 lines, passed"
assert_contains out/page.html 'twice&lt;int&gt;'
same_as_command

assert_status 0 ./client profiles bin ignore=shape lines=60
assert_equal "$(cat stdout)" "1 files, 4 of 8 lines, failed"
assert_contains stderr "50.00% covered (4 of 8) is below"
same_as_command --ignore-filename-regex=shape

printf '%s\n' '--- a/sign.c' '+++ b/sign.c' '@@ -2,0 +3,2 @@' + + >change.diff
assert_status 0 ./client profiles bin diff=change.diff
assert_equal "$(cat stdout)" "1 files, 1 of 2 lines, passed"
same_as_command --diff=change.diff

: >empty.diff
assert_status 0 ./client profiles bin diff=empty.diff
assert_equal "$(cat stdout)" "0 files, 0 of 0 lines, passed"
same_as_command --diff=empty.diff

# A diff that cannot be split into lines must not pass for one without changes.
{ echo 'diff --git a/sign.c b/sign.c' && cat change.diff; } >git.diff
tr '\n' '\r' <git.diff >cr.diff
assert_fails "lines end with CR alone" ./client profiles bin diff=cr.diff
sed 's/$/\r/' git.diff >crlf.diff
assert_status 0 ./client profiles bin diff=crlf.diff
assert_equal "$(cat stdout)" "1 files, 1 of 2 lines, passed"

# Several threads read the sources. The client aborts if a warning reaches it on any but its own.
mkdir moved
for file in sign.c shape.cpp; do sed '1s,$, // LCOV_EXCL_START,' "$file" >"moved/$file"; done
assert_status 0 ./client profiles bin "from-to=$PWD,$PWD/moved"
assert_equal "$(grep -c 'moved/.*this START marker has no STOP' stderr)" 2

assert_fails "no profile belongs to a binary" ./client profiles moved
assert_contains stderr "found no binary with build id"
assert_fails "absent: No such file" ./client absent bin
assert_fails "takes a percentage from 0 to 100" ./client profiles bin lines=101
