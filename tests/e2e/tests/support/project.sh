# shellcheck shell=bash
# A small project for the tests of --per-test. `check NAME` runs one of its tests.
source "$TESTS/e2e/report/support/build.sh"

write_project() {
  cat >limits.h <<'C'
#define LIMIT 10
enum { STEP = 2 };
C
  cat >sign.c <<'C'
#include "limits.h"
int sign(int n) {
  if (n < 0)
    return -1;
  if (n > LIMIT)
    return STEP;
  return 1;
}
C
  cat >days.c <<'C'
static const int week = 7;
int days(int unit) {
  switch (unit) {
  case 0:
    return 1;
  case 1:
    return week;
  }
  return 0;
}
C
  cat >data.c <<'C'
int answer = 42;
int unused(void) { return 0; }
C
  cat >check.c <<'C'
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int sign(int), days(int);
extern int answer;
int main(int argc, char **argv) {
  const char *name = argv[1];
  if (!strcmp(name, "negative")) return sign(-1) != -1;
  if (!strcmp(name, "small")) return sign(1) != 1;
  if (!strcmp(name, "large")) return sign(11) != 2;
  if (!strcmp(name, "day")) return days(0) != 1;
  if (!strcmp(name, "week")) return days(1) != 7;
  if (!strcmp(name, "answer")) return answer != 42;
  if (!strcmp(name, "crash")) { sign(-1); abort(); }
  if (!strcmp(name, "hang")) { sign(-1); pause(); }
  return argc != 4 || *argv[2] || strcmp(argv[3], "a;b \"$c\"");
}
C
}

NAMES="answer day large negative small week"
export NAMES

build_project() { build check check.c sign.c days.c data.c "$@"; }

# tests ARGUMENT...: the answer on one line.
tests() {
  assert_status 0 proftally tests "$@"
  paste -sd' ' stdout
}

# with_outcome OUTCOME: the tests that have it.
with_outcome() {
  proftally tests --format=json | python3 -c 'import json, sys
print(*(test["name"] for test in json.load(sys.stdin)["tests"] if test["outcome"] == sys.argv[1]))' "$1"
}
