# Links that come with a checkout do not lead the default outputs out of it.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir project outside && cd project || exit
start_checkout
build_sign
echo precious >../outside/file

ln -s ../outside .proftally
assert_fails 'will not write to .proftally' proftally run -- ./sign

rm .proftally && mkdir .proftally
ln -s ../../outside/file .proftally/.proftally.sources
ln -s ../../outside/new .proftally/.gitignore
assert_status 0 proftally run -- ./sign
assert_contains .proftally/.proftally.sources sign.c

mkdir coverage-report && ln -s ../../outside/file coverage-report/index.html
assert_fails 'will not write to coverage-report' proftally report --format=html

clang-22 -w -fprofile-generate sign.c -o sign
ln -s ../outside/file proftally.profdata
assert_fails 'will not write to proftally.profdata' proftally run -- ./sign

assert_equal "$(ls -A ../outside) $(cat ../outside/file)" 'file precious'

ln -s ../outside chosen
assert_status 0 proftally run --profile-dir=chosen -o proftally.profdata -- ./sign
assert_lacks ../outside/file precious
