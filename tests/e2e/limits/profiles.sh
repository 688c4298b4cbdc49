# A profile past each limit is refused in 100 MB of memory and a few seconds of processor time.
source "${0%/*}/../../lib.sh"
need python3

PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/bench python3 - <<'PYTHON'
import struct, zlib
from synthetic import MAGIC, uleb128

def save(path, names=b"", records=0, counters=0):
    header = struct.pack("<16Q", MAGIC, 10, 0, records, 0, counters, 0, 0, 0, len(names), *[0] * 6)
    open(path, "wb").write(header + names + bytes(-len(names) % 8))

def group(text, claimed=None):
    packed = zlib.compress(text, 9)
    return uleb128(claimed or len(text)) + uleb128(len(packed)) + packed

save("bomb", group(b"a" * (128 << 20)))
save("many_bombs", group(b"a" * (8 << 20)) * 100)
save("huge_claim", group(b"a", 1 << 50))
save("tiny_names", group(b"a\1" * (4 << 20) + b"a"))
save("many_records", records=1 << 40)
save("many_counters", counters=1 << 61)
PYTHON
truncate -s 5G huge_file
printf 'f\n1\n4000000000\n1\n' >many_lines

capped() { (ulimit -v 100000 -t 5 && exec proftally "$@"); }
while read -r file cause; do
  assert_fails "$cause" capped merge -o out "$file"
  assert_contains stderr "$file: "
  assert_fails "$cause" capped show "$file"
done <<'CASES'
bomb past the limit of 1 GiB and 250 times
many_bombs past the limit of 1 GiB and 250 times
huge_claim past the limit of 1 GiB
tiny_names past the limit of 4 per stored byte
huge_file past the limit of 4 GiB
many_records truncated
many_counters truncated
many_lines truncated
CASES

printf '# comment\r:ir\rf\r1\r1\r5\r' >only_cr
assert_fails "CR alone" proftally merge -o out only_cr
