# A snapshot of the first version still opens, and a damaged one is refused or read whole.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need sqlite3 python3
gunzip <"$HERE/support/version1.tally.gz" >old.tally
assert_status 0 proftally report old.tally --write=exclusions:exclusions --write=lcov:whole.info
assert_same <(cat stdout exclusions && sed 's|^SF:.*/|SF:|' whole.info) "$HERE/support/version1.txt"

head -c 5000 old.tally >short.tally
assert_fails 'short.tally: truncated' proftally report short.tally
: >empty.tally
assert_fails 'empty.tally: not a snapshot' proftally report empty.tally
sqlite3 foreign.db 'CREATE TABLE files (path)'
assert_fails 'foreign.db: this SQLite file is not a snapshot' proftally report foreign.db
edit() { cp old.tally edited.tally && sqlite3 edited.tally "$2" && assert_fails "$1" proftally report edited.tally; }
edit 'has version 2' 'PRAGMA user_version = 2'
edit 'do not match their digest' 'DELETE FROM files WHERE id = 1'
edit 'do not match their digest' "UPDATE files SET path = 'b.c' WHERE id = 0"
edit 'damaged: no such table' 'DROP TABLE files'
edit damaged 'DROP TABLE files; CREATE VIEW files AS WITH RECURSIVE r(id, path, status, reason, source_hash, data)
  AS (SELECT 1, 1, 1, 1, 1, 1 UNION ALL SELECT * FROM r) SELECT * FROM r'

# Change single bytes that are in use. No change may alter a count unnoticed.
python3 - <<'PY'
import random
data = open("old.tally", "rb").read()
used = [i for i, byte in enumerate(data) if byte]
for number, at in enumerate(random.Random(1).sample(used, 150)):
    open(f"flipped{number}.tally", "wb").write(data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1:])
PY
refused=0
for file in flipped*.tally; do
  if proftally report "$file" --format=lcov >out.info 2>stderr; then
    assert_same <(grep -v ^SF: out.info) <(grep -v ^SF: whole.info)
  else
    assert_contains stderr "error: $file: "
    refused=$((refused + 1))
  fi
done
((refused > 50)) || fail "only $refused changes were noticed"
