# What a run leaves is found from a subfolder, can be merged or moved, and includes the runs inside it.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need jq
mkdir -p project/{sub/deeper,other} && cd project || exit
git init -q
build_sign
write_twin idle
build other/idle idle.c
main_count() { hits "$@" | grep -o ' 8:[0-9]*'; }

assert_status 0 proftally run -- ./sign
assert_equal "$(cd sub/deeper && files)" 'idle.c sign.c'
assert_equal "$(entry_count main .proftally)" 1
assert_status 0 proftally run --binaries=sign -- ./sign
assert_equal "$(files)" sign.c
assert_equal "$(files --binaries=.)" 'idle.c sign.c'

# The search for the folder stays within the checkout.
mkdir inner && git -C inner init -q
(cd inner && assert_fails 'no profiles given' proftally report)

# Three levels, in the same folder and in others. Each reports on itself and what is inside it.
assert_status 0 proftally run --format=lcov -- sh -c './sign
  proftally run --format=lcov -o same.info -- ./sign >/dev/null
  cd sub && proftally run --format=lcov -o sub.info -- sh -c "../sign
    proftally run --format=lcov -o deep.info --profile-dir=../../deep -- ../sign" >/dev/null'
assert_same stderr /dev/null
assert_equal "$(grep -h DA:8, stdout same.info sub/sub.info sub/deep.info | xargs)" 'DA:8,4 DA:8,1 DA:8,2 DA:8,1'
assert_equal "$(main_count)$(cd sub && main_count)$(main_count ../deep)" ' 8:4 8:2 8:1'
rm -r sub/.proftally

# A copy of the tree uses its own binaries.
assert_status 0 proftally run -- ./sign
cp -a ../project ../copy
rm sign
assert_equal "$(cd ../copy/sub && main_count --all-sources)" ' 8:1'

# The record is only data, and a bad one is named.
build_sign
assert_status 0 proftally run -- ./sign
record=$(echo .proftally/.*record)
mkfifo pipe
jq --arg pipe "$PWD/pipe" '.places += [$pipe, "$(touch ran)"]' "$record" >edited && mv edited "$record"
assert_equal "$(main_count)" ' 8:1'
test ! -e ran
sed -i 's/"tests":\s*\[/&1/' "$record"
assert_fails "record: 'tests' is not a list of texts" proftally report
echo '{"version": 2}' >"$record"
assert_fails 'from a newer proftally' proftally report
: >"$record"
assert_fails 'not the record of a run' proftally report
assert_status 0 proftally run -- ./sign
assert_equal "$(main_count)" ' 8:1'
