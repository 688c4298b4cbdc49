# Each profile finds its own binary in a .build-id tree, or on a debuginfod server.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/support/build.sh"

need debuginfod curl objcopy readelf python3

build_and_run first debug-info -fprofile-generate
build_and_run second debug-info -fprofile-generate -O2
build_and_run third binary -fprofile-generate
for binary in first second third; do
  id=$(build_id "$binary")
  mkdir -p "tree/.build-id/${id:0:2}"
  objcopy --only-keep-debug "$binary" "tree/.build-id/${id:0:2}/${id:2}.debug"
done
same_as_llvm merge --text --correlate=binary --debug-file-directory=tree third.profraw
same_as_llvm merge --text --correlate=debug-info --debug-file-directory=tree {first,second}.profraw
assert_fails "found no binary with the build id $(build_id first)" \
  proftally merge --text --correlate=debug-info --debug-file-directory=source first.profraw

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
debuginfod --port="$port" --database=:memory: -F tree >server.log 2>&1 &
url=http://127.0.0.1:$port
export no_proxy=127.0.0.1
for binary in first second; do
  curl -sf --retry 30 --retry-delay 1 --retry-all-errors -o /dev/null \
    "$url/buildid/$(build_id "$binary")/debuginfo"
done
DEBUGINFOD_URLS=$url DEBUGINFOD_CACHE_PATH=$PWD/cache \
  assert_status 0 proftally merge --text --correlate=debug-info --debuginfod {first,second}.profraw
assert_same expected stdout
