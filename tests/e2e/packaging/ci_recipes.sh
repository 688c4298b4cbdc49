# The recipes for baselines, gates, shards and CI services, on a change that loses coverage.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cargo cmake git
provide_compilers
export GIT_{AUTHOR,COMMITTER}_NAME=tester GIT_{AUTHOR,COMMITTER}_EMAIL=tester@example.invalid
commit() { git add "$@" && git commit -qm change; }

git init -qb main
write_sign_sources
echo 'int sign(int); int main(void) { return sign(-3) != -1; }' >negative_test.c
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(sign C)
add_library(sign sign.c)
enable_testing()
foreach(test sign_test negative_test)
  add_executable(${test} ${test}.c)
  target_link_libraries(${test} sign)
  add_test(NAME ${test} COMMAND ${test})
endforeach()
END
commit ./*.c CMakeLists.txt
follow_doc recipes.md 'GitHub Actions'
assert_status 0 github_step Test
assert_status 0 github_step 'Make the baseline'
git update-ref refs/remotes/origin/main main

assert_status 0 follow_doc recipes.md 'Shards and platforms'
assert_equal "$(sed -n '/^SF:.*sign.c/,/^end/s/^DA://p' coverage.info | xargs)" '1,2 2,2 3,1 4,1 5,2'
test -s coverage-report/index.html

assert_status 0 github_step Test
rm main.tally
assert_status 0 follow_doc recipes.md 'A baseline'
git checkout -qb change
assert_status 0 follow_doc recipes.md 'A gate for a change'
test -s comment.md

echo 'int untested(void) { return 0; }' >>sign.c
commit sign.c
assert_status 0 github_step Test
assert_status 2 follow_doc recipes.md 'A gate for a change'
export GITHUB_STEP_SUMMARY=summary.md GITHUB_BASE_REF=main
assert_status 2 github_step 'Compare with main'
assert_contains summary.md sign.c
assert_status 2 github_step 'Check the changed lines'
grep -Eq '^::warning .*file=sign.c,line=6' stdout

mkdir -p ../crate/src && cd ../crate || exit
git init -q
printf '[package]\nname = "one"\nversion = "0.1.0"\n[lib]\ndoctest = false\n' >Cargo.toml
printf 'pub fn one() {}\n#[test]\nfn works() { one() }\n' >src/lib.rs
commit .
echo 'pub fn two() {}' >>src/lib.rs
commit .
follow_doc recipes.md 'GitLab CI'
sed -n '/script:/,/coverage:/ { /script:\|coverage:\|- |$/d; s/^ *- //; p }' .gitlab-ci.yml >job.sh
CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD^) assert_status 2 bash -e job.sh
assert_equal "$(grep -Po "$(sed -n "s|^  coverage: '/\(.*\)/'|\1|p" .gitlab-ci.yml)" stdout | xargs)" 'Lines 50.0%'
assert_contains stdout src/lib.rs:4:
assert_contains coverage.xml 'filename="src/lib.rs"'
