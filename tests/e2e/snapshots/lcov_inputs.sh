# lcov files from any tool add up with each other and with profiles.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need python3 llvm-cov-22 llvm-profdata-22
start_checkout
build_sign
collect p.profraw ./sign
cat >gcc.info <<'LCOV'
TN:
SF:/builds/elsewhere/sign.c
VER:1
FNL:0,1,7
FNA:0,2,sign
DA:1,2,c2hlY2tzdW0
DA:4,2
DA:5,1
DA:6,1
DA:3,0
BRDA:4,0,n == 0, or so,1
BRDA:4,0,!(n == 0),1
BRDA:4,U1,0,0
end_of_record
SF:tool.py
FN:1,main
FNDA:1e3,main
DA:0,5
DA:1,1000
DA:2,0
MCDC:1,2,t,1,0,a
MCDC:1,2,f,1,0,a
MCDC:1,2,t,1,1,b
MCDC:1,2,f,0,1,b
end_of_record
LCOV
printf 'def main():\n    pass\n' >tool.py
assert_equal "$(hits gcc.info gcc.info)" 'sign.c 1:4 3:0 4:4 5:2 6:2 tool.py 1:2000 2:0'
assert_equal "$(figure mcdc gcc.info)" '{"count": 2, "covered": 1, "percent": 50.0}'
mixed='sign.c 1:3 2:1 3:1 4:2 5:1 6:1 8:1 tool.py 1:1000 2:0'
assert_equal "$(hits p.profraw gcc.info)" "$mixed"
assert_contains stdout 'FNDA:3,sign.c:sign'
assert_contains stdout $'BRF:4\nBRH:3'
assert_same stderr /dev/null
assert_status 0 proftally report p.profraw gcc.info --write=snapshot:mixed.tally --write=html:pages --write=json:out.json
assert_equal "$(hits mixed.tally)" "$mixed"
assert_contains "pages/coverage$PWD/tool.py.html" '<p id="L2" class="miss">'
assert_equal "$(hits gcc.info --exclude=sign.c --exclude-line=pass)" 'tool.py 1:1000'
{ printf '\xef\xbb\xbf\r\n' && sed 's/$/\r/' gcc.info; } >saved
assert_equal "$(hits saved)" "$(hits gcc.info)"

llvm-profdata-22 merge p.profraw -o p.profdata
llvm-cov-22 export sign -instr-profile p.profdata -format=lcov >llvm.info
assert_same <(proftally report llvm.info | grep -v ^Regions) <(proftally report p.profraw | grep -v ^Regions)

sed 's/FNL:0,1,7/FNL:0,2,8/' gcc.info >moved.info
assert_status 0 proftally report gcc.info moved.info
assert_contains stderr 'moved.info may be for another version of'

refused() { printf '%b' "$2" >bad.info && assert_fails "bad.info: $1" proftally report bad.info; }
refused 'truncated' 'SF:a.c\nDA:1,1\n'
refused 'line 2: expected DA' 'SF:a.c\nDA:1,-1\nend_of_record\n'
refused 'line 2: expected DA' 'SF:a.c\nDA:99999999999,1\nend_of_record\n'
refused 'line 3: the record before' 'SF:a.c\nDA:1,1\nSF:b.c\n'
refused 'line 1: this row comes before' 'DA:1,1\n'
refused 'line 2: this count is for a function' 'SF:a.c\nFNDA:1,f\nend_of_record\n'
refused 'line 1: this is no row' '<html>\n'
refused 'this lcov file has no SF' ''
