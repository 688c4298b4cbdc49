# Runs the tests whose outcome depends on the release of libomptarget.
for name in findings restore clean example processes table threads totals; do
  echo "$name"
  bash "$(dirname "$0")/../$name.sh" || exit
done
