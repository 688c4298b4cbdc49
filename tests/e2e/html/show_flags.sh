# cov show's flags decide what the HTML has.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need xmllint
cp "$HERE/programs/cache.cpp" .
mkdir lib
echo 'int unused() { return 0; }' >lib/unused.cpp
build cache cache.cpp lib/unused.cpp -fcoverage-mcdc
collect p.profraw ./cache
page=out/coverage$PWD/cache.cpp.html
show() {
  rm -rf out
  assert_status 0 proftally cov show cache -instr-profile p.profraw -format=html -o out "$@"
}

show
assert_contains out/index.html "href=\"coverage$PWD/cache.cpp.html\""
assert_contains "$page" '<p id="L18" class="miss"><a>18</a><b>0</b>'
assert_contains "$page" '<p id="L34" class="hit"><a>34</a><b>961</b>'
assert_contains "$page" 'key<i data-text="T 962"></i><i class="no" data-text="F 0"></i> ? key : <mark>-1</mark>;'
assert_contains "$page" '<i class="no condition" data-text="C2"></i>allow_stale'
assert_contains "$page" 'Cache&lt;char const*&gt;::insert(int, char const*)'
assert_contains "$page" '2 of 2 instantiations ran'
assert_contains "$page" 'Created '
for absent in 'T 1200' 'class="decision"' 'class="expansion"' 'class="count"' '<script>d'; do
  assert_lacks "$page" "$absent"
done

show -show-branches=count -show-mcdc -show-expansions -show-line-counts-or-regions -tab-size=3
assert_contains "$page" '1200<i data-text="T 1200"></i><i data-text="F 1"></i>'
assert_contains "$page" '<i data-text="2/2 branches"></i>(size'
assert_contains "$page" 'MC/DC: 2 of 3 conditions'
assert_contains "$page" '<summary>CLAMP <small>cache.cpp</small></summary><div>'
assert_contains "$page" '<i class="count" data-text="1200&times;"></i>key++'
assert_contains "$page" 'tab-size:3'
# Without its doctype and void elements, the page is well-formed XML.
sed -n '/<body>/,/<\/body>/ { s/&[a-z]*;//g; s/ popover>/>/; p; }' "$page" | xmllint --noout -

show -show-branches=percent -show-instantiations=false -show-created-time=false -project-title='A <b>'
assert_contains "$page" '<i data-text="T 99.9%"></i><i data-text="F 0.1%"></i>'
assert_contains out/index.html '<h1>A &lt;b&gt;'
assert_lacks "$page" 'instantiations ran'
assert_lacks "$page" 'Created '

show -binary-counters -show-region-summary=false -coverage-watermark=95,90
assert_contains "$page" '<a>34</a><b>1</b>'
assert_contains out/index.html '<div class="card bad">Lines'
assert_lacks out/index.html Regions

show -name=main -show-directory-coverage
assert_contains "$page" 'id="L34"'
assert_lacks "$page" 'id="L18"'
show -show-directory-coverage
assert_contains "out/coverage$PWD/lib/index.html" unused.cpp
assert_contains out/index.html "href=\"coverage$PWD/lib/index.html\""

assert_status 0 proftally cov show cache -instr-profile p.profraw -format=html
assert_contains stdout '<a href="#F1">cache.cpp</a>'
assert_contains stdout '<p id="F1-L18" class="miss">'
assert_lacks stdout 'rel="stylesheet"'
