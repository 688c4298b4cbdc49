# One run writes several formats, each with what its reader expects.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need xmllint python3
start_checkout
folder='a,b:%<&' escaped='a%2Cb%3A%25<&'
if on_windows; then folder='a,b%&' escaped='a%2Cb%25&'; fi # no name has the others there
mkdir "$folder"
(cd "$folder" && build_sign && mv sign ..)
path=$folder/sign.c
assert_status 0 proftally run --write={sonarqube:sonar.xml,codecov:codecov.json,github:github.txt} \
  --write={editor:editor.txt,badge:badge.svg,totals:totals.json} -- sh -c './sign; ./sign 1'
assert_contains stdout 'Lines       87.5%  7 of 8'

xml() { xmllint --xpath "string($2)" "$1"; }
assert_equal "$(xml sonar.xml '/coverage[@version=1]/file/@path')" "$path"
assert_equal "$(xml sonar.xml '//lineToCover[@covered="false"]/@lineNumber')" 6
assert_equal "$(xml sonar.xml 'concat(//*[@lineNumber=4]/@coveredBranches, //*[@lineNumber=4]/@branchesToCover)')" 12
assert_equal "$(xml badge.svg '//*[local-name()="title"]')" 'coverage: 87.5%'
python3 - "$path" <<'PY'
import json, sys
lines = {"1": 2, "2": "2/2", "3": 1, "4": "1/2", "5": 1, "6": 0, "7": 1, "8": 2}
found = json.load(open("codecov.json"))
assert found == {"coverage": {sys.argv[1]: lines}}, found
totals = json.load(open("totals.json"))
assert totals["branches"] == {"count": 4, "covered": 3, "percent": 75}
assert [file["path"] for file in totals["files"]] == [sys.argv[1]]
PY
assert_same editor.txt <(printf '%s\n' "$path:4: warning: 1 of 2 branch outcomes never taken" \
  "$path:6: warning: line 6 never ran")
assert_contains github.txt "::warning file=$escaped/sign.c,line=6,endLine=6,title=Coverage::line 6 never ran"

assert_status 0 proftally report --hot=1
assert_same stdout <(printf '%14s  %s\n' Runs Line 2 "$path:1  static int sign(int n) {" && echo &&
  printf '%14s  %s\n' Calls Function 2 "$path:1  sign")
assert_status 0 proftally report "$path"
assert_contains stdout '    6|      0|  return 1;'
assert_fails 'other.c: no input has counts' proftally report other.c

assert_fails '--write=FORMAT:PATH adds' proftally report --format=lcov -o a.info --format=json -o a.json
assert_fails 'two outputs go to same' proftally report --write=lcov:same --write=json:same
assert_fails 'names no format' proftally run --write=xml:a -- touch ran
[[ ! -e ran && ! -e same && ! -e a.info ]] || fail 'something was done before the mistake was found'
