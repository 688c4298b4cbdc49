# For GPU code, --counts marks the blocks that a wave's lanes ran together nine times in ten.
# Labels: asan
source "${0%/*}/../../lib.sh"
need python3

# A raw version 11 profile of one IR function: header, record, counters, uniform counters, names.
python3 - >kernel.profraw <<'END'
import hashlib, struct, sys
names = b"\x06\x00kernel"
header = [0xFF6C70726F667281, 11 | 1 << 56, 0, 1, 0, 3, 0, 0, 0, 3, 0, 0, len(names), 0, 0, 0, 0, 0, 2]
record = hashlib.md5(b"kernel").digest()[:8] + struct.pack("<6QI4HI", 7, 0, 0, 0, 0, 0, 3, 0, 0, 0, 64, 0)
counts = struct.pack("<6Q", 100, 100, 100, 100, 10, 95)
sys.stdout.buffer.write(struct.pack("<19Q", *header) + record + counts + names)
END
proftally merge kernel.profraw -o kernel.profdata

for profile in kernel.prof{raw,data}; do
  assert_status 0 proftally show --all-functions --counts "$profile"
  assert_contains stdout "Block counts: [100, 100, 100]"
  assert_contains stdout "Block uniformity: [U, D, U]"
done
