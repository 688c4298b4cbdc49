# For GPU code, --counts marks the blocks that a wave's lanes ran together nine times in ten.
# Labels: asan
source "${0%/*}/../../lib.sh"
need python3

python3 "$TESTS/e2e/merge/programs/gpu_profile.py" 100,100,100 100,10,95 >kernel.profraw
proftally merge kernel.profraw -o kernel.profdata

for profile in kernel.prof{raw,data}; do
  assert_status 0 proftally show --all-functions --counts "$profile"
  assert_contains stdout "Block counts: [100, 100, 100]"
  assert_contains stdout "Block uniformity: [U, D, U]"
done
