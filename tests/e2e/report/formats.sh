# Every format gives the same counts, and keeps users' text as text.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need llvm-cov-22 llvm-profdata-22 xmllint python3
mkdir src build
(cd src && build_sign)
mv src/sign build/
cd build || exit
collect p.profraw ./sign
llvm-profdata-22 merge p.profraw -o llvm.profdata
proftally report p.profraw --format=lcov -o ours.info
llvm-cov-22 export sign -instr-profile llvm.profdata -format=lcov >llvm.info
assert_same <(grep -v '^FN\(DA\)\?:' ours.info) <(grep -v '^FN\(DA\)\?:' llvm.info)
assert_equal "$(grep '^FN\(DA\)\?:' ours.info | xargs)" 'FN:1,7,sign.c:sign FN:8,8,main FNDA:1,sign.c:sign FNDA:1,main'
assert_same <(proftally report p.profraw --format=lcov --totals=llvm) llvm.info
proftally report p.profraw --format=json >ours.json
llvm-cov-22 export sign -instr-profile llvm.profdata >llvm.json
assert_same ours.json llvm.json

assert_status 0 proftally report p.profraw
assert_same stdout <(cat <<'TEXT'
File         Lines  Functions  Branches  Uncovered lines
--------------------------------------------------------------------------------
src/sign.c   50.0%     100.0%     25.0%  4-7
--------------------------------------------------------------------------------
Lines       50.0%  4 of 8
Functions  100.0%  2 of 2
Regions     50.0%  4 of 8
Branches    25.0%  1 of 4
TEXT
)
assert_status 0 proftally report p.profraw --format=markdown
assert_contains stdout "| \`src/sign.c\` | 50.0% (4/8) | 100.0% (2/2) | 50.0% (4/8) | 25.0% (1/4) | 4-7 |"

# xml EXPRESSION
xml() { xmllint --xpath "string($1)" out.xml; }
write_cobertura() {
  proftally report p.profraw --format=cobertura -o out.xml
  xmllint --noout --nonet --dtdvalid "$HERE/support/cobertura.dtd" out.xml
}
write_cobertura
assert_equal "$(xml //source)/$(xml //class/@filename)" "${PWD%/*}/src/sign.c"
assert_equal "$(xml //class/@filename) $(xml //package/@name)" 'src/sign.c src'
assert_equal "$(xml /coverage/@lines-covered) $(xml 'count(//class/lines/line[@hits > 0])')" '4 4'
assert_equal "$(xml '//class/lines/line[@number=2]/@condition-coverage')" '50% (1/2)'
assert_equal "$(xml '//method[@name="sign"]/@line-rate')" 0.4285

# Long, wide and hostile names, with many ranges.
mkdir "$SCRATCH/work/odd" && cd "$SCRATCH/work/odd" || exit
folder=$(printf 'long-name-%.0s' {1..9})
mkdir "$folder"
hostile=$'<b>&"|`*\e[31m\xff.c'
{
  echo 'int main(int n, char **v) {'
  for _ in {1..200}; do printf '  if (n > 5)\n    n++;\n'; done
  echo '}'
} >"$folder/main.c"
echo 'void f(void) {}' >"$hostile"
echo 'void g(void) {}' >'日本語のファイル名前がとても長いです.c'
echo 'void h(void) {}' >plain.c
build p ./*.c "$folder/main.c"
collect p.profraw ./p
assert_status 0 proftally report p.profraw
assert_contains stdout ' more'
assert_lacks stdout $'\e'
python3 - <<'PYTHON'
from unicodedata import east_asian_width
for line in open("stdout", encoding="utf-8").read().splitlines():
    assert sum(1 + (east_asian_width(c) == "W") for c in line) <= 80, line
PYTHON
write_cobertura
assert_contains out.xml 'filename="&lt;b&gt;&amp;&quot;|'
assert_status 0 proftally report p.profraw --format=markdown
assert_contains stdout '| &#60;b&#62;&#38;&#34;&#124;&#96;&#42;&#65533;'
