# A run finds its programs wherever they were built, and a later report finds them again.
# Labels: asan
# shellcheck disable=SC2016
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p project/sub 'far away/deep'
far="$PWD/far away/deep"
cd project || exit
git init -q
build_sign
rm sign
echo 'int plugin(void) { return 0; }' >plugin.c
echo 'int plugin(void); int main(void) { return plugin(); }' >host.c

# finds COMMAND...
finds() {
  assert_status 0 proftally run --format=lcov -o ../run.info -- "$@"
  assert_same stderr /dev/null
  assert_contains ../run.info DA:1,1
  (cd sub && assert_status 0 proftally report --format=lcov && assert_same stdout ../../run.info)
}

# LLVM's runtime does not say where it is, with or without a build id.
for id in sha1 none; do
  build "$far/sign" sign.c -Wl,--build-id=$id
  finds sh -c "'$far/sign'"
done
finds sh -c 'cd "$0" && ./sign' "$far"
finds env PATH="$far:$PATH" sign
PLACE="${far%/*}" finds sh -c '"$PLACE"/deep/sign'
printf 'top="%s"\n"$top/deep/sign"\n' "${far%/*}" >inner.sh
echo 'sh inner.sh' >outer.sh
finds sh outer.sh

# Ours does, for libraries too.
read -ra ours <<<"$(proftally flags --link --cc=clang-22)"
hidden=$(mktemp -d "$SCRATCH/XXXXXX")
build "$hidden/libplugin.so" -shared -fPIC plugin.c "${ours[@]}"
build "$hidden/host" host.c -L"$hidden" -lplugin -Wl,-rpath,"$hidden" "${ours[@]}"
base64 -w0 <<<"$hidden/host" >secret
finds sh -c '"$(base64 -d secret)"'
assert_equal "$(hits)" 'host.c 1:1 plugin.c 1:1'

# What cannot be found is named.
build "$hidden/host" sign.c
assert_fails 'found no binary with build id' proftally run -- sh -c '"$(base64 -d secret)"'

# A program's build tree counts as it would in the project: with the programs that never ran.
write_twin idle
build "$far/../idle" idle.c
touch "$far/../CMakeCache.txt"
finds sh -c "'$far/sign'"
assert_equal "$(files)" 'idle.c sign.c'

# A tree that nothing names is found if it is beside the checkout.
base64 -w0 <<<"$far/sign" >secret
finds sh -c '"$(base64 -d secret)"'

# Programs there that LLVM's runtime would pool are kept apart, as they are in the project.
write_twin busy
build "$far/../busy" busy.c
rm "$far/sign"
assert_status 0 proftally run -- env -C "$far/.." sh -c './idle; ./busy; ./busy; ./busy; ./busy; ./busy'
assert_same stderr /dev/null
assert_equal "$(hits)" 'busy.c 1:5 2:5 3:5 idle.c 1:1 2:1 3:1'
