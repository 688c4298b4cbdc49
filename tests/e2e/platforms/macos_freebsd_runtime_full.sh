# Real programs link for macOS and FreeBSD, with lld, zig's linker and Apple's own ld64.
# Labels: full
# shellcheck source=tests/e2e/platforms/support/cross_link.sh
source "${0%/*}/support/cross_link.sh"
DUKTAPE=/usr/share/duktape
[[ -e $DUKTAPE/duktape.c ]] || missing duktape-dev
[[ -d $TOOLCHAINS/ld64 ]] || missing ld64

cat >shell.c <<'S'
#include "duktape.h"
int main(int argc, char **argv) { return duk_peval_string(duk_create_heap_default(), argv[argc - 1]); }
S
cat >shapes.cpp <<'S'
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
struct Shape { virtual ~Shape() = default; virtual int sides() const = 0; };
template <int N> struct Polygon : Shape { int sides() const override { return N; } };
static std::map<std::string, const Shape *> shapes = {{"square", new Polygon<4>}, {"triangle", new Polygon<3>}};
int main(int argc, char **argv) {
  int sides = 0;
  std::thread([&] { try { sides = shapes.at(argv[argc - 1])->sides(); } catch (const std::out_of_range &) {} }).join();
  return sides;
}
S

for way in x86_64-freebsd aarch64-macos:{lld,apple,zig} x86_64-macos:lld; do
  aim_at "${way%:*}" "${way#*:}"
  dead=-Wl,-dead_strip math=-lSystem library=./libduktape.dylib
  [[ $way == *macos* ]] || dead=-Wl,--gc-sections math=-lm library=./libduktape.so
  for instrument in "${COVERAGE[*]}" -fprofile-generate; do
    read -ra options <<<"$instrument $(proftally flags --compile) -fPIC -w -I$DUKTAPE"
    "${CC[@]}" "${options[@]}" -c $DUKTAPE/duktape.c -o duktape.o
    "${CC[@]}" "${options[@]}" -c shell.c -o shell.o
    for link in link_before link_after; do
      $link duk shell.o duktape.o "$math"
      $link duk duktape.o shell.o "$math" $dead
      $link $library -shared duktape.o "$math"
      $link duk shell.o $library
      # The compiler's constant, which says what kind of profile this is, wins over the default.
      [[ $instrument != *generate ]] || grep -qE '__TEXT,__const.*raw_version|^\S+ [rR] \S*profile_raw_version' \
        <(llvm-nm-22 -m duk) || fail "$way lost the compiler's raw version"
    done
    [[ $instrument == *generate ]] || assert_lines $library duktape.c
  done
done

# zig builds a C++ library for each target, which takes a minute the first time.
for target in x86_64-freebsd {aarch64,x86_64}-macos; do
  aim_at "$target" zig
  ZIG_DRIVER=c++ link_after shapes "${COVERAGE[@]}" -w shapes.cpp
  assert_lines shapes shapes.cpp
done
