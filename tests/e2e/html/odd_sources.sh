# No path leaves the output folder, and odd sources give valid pages.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need python3
mkdir -p deep/er/out
cd deep/er || exit
echo 'int up(void) { return 1; }' >../same.c
echo 'int down(void) { return 2; }' >same.c
echo 'int named_index(void) { return 3; }' >index
long=$(printf 'x%.0s' {1..252}).h
echo 'int longest(void) { return 4; }' >"$long"
echo "#include \"$long\"" >includes.c
printf '\xef\xbb\xbfint main(void) {\r\n  return 0; /* caf\xe9 \x01 */\r\n}' >'a #?%"<b>.c'
printf 'int cut(void) {\n  return 5;\n}\n' >changed.c
echo 'int gone(void) { return 6; }' >missing.c
build p -fcoverage-compilation-dir=. ../same.c ./*.c -x c index
collect p.profraw ./p
echo 'int cut' >changed.c
rm missing.c

assert_status 0 proftally cov show p -instr-profile p.profraw -format=html -o out -show-directory-coverage
assert_equal "$(find "$SCRATCH/work" -name '*.html' -not -path '*/er/out/*')" ''
assert_contains stderr 'missing.c: No such file'
assert_contains out/coverage/missing.c.html 'class="notice"'
assert_contains out/coverage/changed.c.html 'has changed since it was compiled'
assert_contains 'out/coverage/a #?%"<b>.c.html' $'<a>1</a><b>1</b>int main(void) {</p>'

# Every page is UTF-8, every link leads to a file, and every source has a page of its own.
python3 - <<'PYTHON'
import re
from pathlib import Path
from urllib.parse import unquote

everything = ""
for page in Path("out").rglob("*.html"):
    text = page.read_text(encoding="utf-8")
    everything += text
    for link in re.findall(r'(?:href|src)="([^"#]+)', text):
        assert link == "data:," or (page.parent / unquote(link)).is_file(), (page, link)
for function in ["up", "down", "named_index", "longest"]:
    assert f"int {function}(void)" in everything, function
assert "\x01" not in everything and '"<b>' not in everything
PYTHON
