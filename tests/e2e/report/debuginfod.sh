# A binary that is not here comes from a real debuginfod server.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need debuginfod curl readelf python3
mkdir served here
build_sign -g
collect p.profraw ./sign
mv sign served/
build_sign -O1
collect unknown.profraw ./sign
rm sign

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
debuginfod --port="$port" --database=:memory: -F served >server.log 2>&1 &
server=$!
url=http://127.0.0.1:$port
export no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$PWD/cache
curl -sf --retry 30 --retry-delay 1 --retry-all-errors -o /dev/null \
  "$url/buildid/$(build_id served/sign)/executable"

assert_fails 'found no binary' proftally report p.profraw --binaries=here
export DEBUGINFOD_URLS=$url
assert_equal "$(hits p.profraw unknown.profraw --binaries=here)" 'sign.c 1:1 2:1 3:1 4:0 5:0 6:0 7:0 8:1'
assert_contains stderr 'unknown.profraw: found no binary'

kill "$server"
wait "$server" || true
rm -r cache
assert_fails 'debuginfod: Connection refused' proftally report p.profraw --binaries=here
