# The tests of merge, cov, report and run, against an optimised proftally.exe under wine.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/wine.sh"
source "$HERE/support/stand_in.sh"

# windows_tools.sh tests what Windows has in place of some of these.
only_for_linux=(
  merge/{locked_file,vanishing} run/status               # locks, FIFOs and signals
  merge/{many_inputs,output_safety} cov/mistakes         # ulimit and /dev/full
  cov/{large_inputs,cargo_llvm_cov} report/debuginfod    # valgrind, Linux tools and libraries
  selection/paths settings/{file,links}                  # symbolic links, which wine hides
  report/outputs run/earlier_runs                        # ":" and "%" in names
  merge/input_lists                                      # backslashes as escapes in an @file
  report/formats run/{elsewhere,record}                  # files that must name Linux paths
  report/own_sources snapshots/lcov_paths                # git's paths and complaints
)
build_for windows
stand_in_windows "$CROSS"
mapfile -t names < <(tests_in merge show overlap cov report run gates selection settings snapshots \
  -- "${only_for_linux[@]}")
run_tests "${names[@]}"
