# The only files that use a system's headers compile against those of macOS and FreeBSD.
source "${0%/*}/../../lib.sh"

need zig
for pair in aarch64-macos:macos x86_64-freebsd:freebsd; do
  for file in "$ROOT"/src/os/{system,posix,"${pair#*:}"}/*.c; do
    zig cc --target="${pair%:*}" -std=c11 -Wall -Wextra -Wconversion -Werror -I"$ROOT/src" -c \
      "$file" -o object.o
  done
done
