# The tests of merge, cov, report and run, against an optimised proftally.exe under wine.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/wine.sh"
source "$HERE/support/stand_in.sh"

only_for_linux=(
  # These need FIFOs, Linux's locks or its file modes. windows_files.sh tests the same in Windows' way.
  merge/{locked_file,vanishing,output_safety}
  report/debuginfod # libdebuginfod is part of elfutils, which has no port to Windows
  settings/links    # Windows has links, but wine 8 shows none as one, and can make no junction
)
build_for windows
stand_in_windows "$CROSS"
mapfile -t names < <(tests_in merge show overlap cov report run gates selection settings snapshots \
  -- "${only_for_linux[@]}")
run_tests "${names[@]}"
