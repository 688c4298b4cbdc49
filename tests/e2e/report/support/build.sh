# shellcheck shell=bash
# Shared by the tests of `report`, `run` and HTML.
need clang-22
COVERAGE=(-fprofile-instr-generate -fcoverage-mapping)

# build PROGRAM ARGUMENT...: a coverage build with a build id.
build() {
  clang-22 -w "${COVERAGE[@]}" -Wl,--build-id -o "$@"
}

# collect PROFILE COMMAND...
collect() {
  LLVM_PROFILE_FILE=$1 "${@:2}" >/dev/null
}

# Writes and builds `sign`, whose lines 3, 5 and 6 run for no, one and more arguments.
build_sign() {
  cat >sign.c <<'C'
static int sign(int n) {
  if (n < 0)
    return -1;
  if (n == 0)
    return 0;
  return 1;
}
int main(int argc, char **argv) { return sign(argc - 2) > 1; }
C
  build sign sign.c "$@"
}

# write_twin NAME: NAME.c, whose main has the same hash as every other twin's.
write_twin() {
  printf 'int main(void) {\n  return 0;\n}\n' >"$1.c"
}

# hits ARGUMENT...: a report as "FILE LINE:COUNT... FILE ...", with its messages in ./stderr.
hits() {
  assert_status 0 proftally report --format=lcov "$@"
  awk -F'[:,]' '/^SF:/ { sub(/.*\//, ""); printf "%s%s", space, $0; space = " " }
                /^DA:/ { printf " %s:%s", $2, $3 }' stdout
}

# files ARGUMENT...: the names of the files in a report.
files() {
  hits "$@" | sed -E 's/ [0-9]+:[0-9]+//g'
}

# age FILE...: makes files look a minute older than they are.
age() {
  local file
  for file; do touch -r "$file" -d '-1 minute' "$file"; done
}

build_id() {
  readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# misses ARGUMENT...: the lines of a report that never ran, as "FILE LINE... FILE ...".
misses() {
  hits "$@" | sed -E 's/ [0-9]+:[1-9][0-9]*//g; s/:0//g'
}

# figure PATH ARGUMENT...: one value of a report's totals, such as lines.count.
figure() {
  assert_status 0 proftally report --format=totals "${@:2}"
  python3 -c 'import json, sys
value = json.load(open("stdout"))
for key in sys.argv[1].split("."):
    value = value[int(key) if key.isdigit() else key]
print(json.dumps(value))' "$1"
}

# Makes the current folder a git checkout, in which `commit MESSAGE FILE...` works.
start_checkout() {
  need git
  export GIT_{AUTHOR,COMMITTER}_NAME=tests GIT_{AUTHOR,COMMITTER}_EMAIL=tests@example.invalid
  git init -q -b main
}

commit() {
  git add "${@:2}"
  git commit -qm "$1"
}
