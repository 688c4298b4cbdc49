# ctest and Meson keep their own ways under --per-test, with either runtime.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need ctest meson ninja

write_project
start_checkout
mkdir -p "build dir/sub"
cat >"build dir/CTestTestfile.cmake" <<'CMAKE'
subdirs(sub)
foreach(name negative small large)
  add_test("sign (${name})" ../check ${name})
endforeach()
add_test(words ../check words "" "a;b \"$c\"")
add_test(expected ../check wrong)
set_tests_properties(expected PROPERTIES WILL_FAIL ON)
add_test(by-output ../check day)
set_tests_properties(by-output PROPERTIES PASS_REGULAR_EXPRESSION never LABELS bad)
add_test(missing no-such-program)
set_tests_properties(missing PROPERTIES WILL_FAIL ON LABELS bad)
add_test(skips sh -c "../check day; echo later")
set_tests_properties(skips PROPERTIES SKIP_REGULAR_EXPRESSION later LABELS bad)
add_test(by-code ../check wrong)
set_tests_properties(by-code PROPERTIES SKIP_RETURN_CODE 1 LABELS bad)
add_test(crash ../check crash)
add_test(hang ../check hang)
set_tests_properties(crash hang PROPERTIES TIMEOUT 1 LABELS bad)
CMAKE
cat >"build dir/sub/CTestTestfile.cmake" <<'CMAKE'
add_test(children sh -c "../../check day && ../../check week")
set_tests_properties(children PROPERTIES ENVIRONMENT LLVM_PROFILE_FILE=elsewhere.profraw)
CMAKE
# include(CTest) writes this.
echo "BuildDirectory: $PWD/build dir" >"build dir/DartConfiguration.tcl"
cat >CMakePresets.json <<'JSON'
{"version": 3,
 "configurePresets": [{"name": "c", "generator": "Ninja", "binaryDir": "${sourceDir}/build dir"}],
 "testPresets": [{"name": "good", "configurePreset": "c", "filter": {"exclude": {"label": "bad"}}}]}
JSON
cat >meson.build <<'MESON'
project('demo')
foreach name : ['negative', 'small', 'day']
  test(name, find_program('check'), args: name)
endforeach
test('twin', find_program('check'), args: 'day')
test('basic', find_program('check'), args: ['large', 'a'], suite: 'one')
test('basic', find_program('check'), args: ['week', 'b'], suite: 'two')
test('expected', find_program('check'), args: 'wrong', should_fail: true)
test('tap', find_program('sh'), args: ['-c', 'echo 1..1; echo not ok'], protocol: 'tap', suite: 'bad')
MESON
printf '%s\n' /check stdout stderr 'build dir' .proftally >.gitignore
commit first .
CTEST=(ctest --test-dir "build dir" -j4)

build_project
assert_status 0 proftally run --format=lcov -o ../plain.info -- "${CTEST[@]}" -LE bad -E children
assert_status 0 proftally run --per-test --format=lcov -o ../apart.info -- "${CTEST[@]}" -LE bad -E children
assert_same ../plain.info ../apart.info
assert_equal "$(find .proftally -name '*.profraw' | wc -l)" 1 "raw profiles"
assert_equal "$(tests sign.c:4)" "sign (negative)"

read -ra runtime < <(proftally flags --link)
build_project "${runtime[@]}"
assert_status 8 proftally run --per-test -- "${CTEST[@]}"
assert_equal "$(with_outcome failed)" "by-output crash hang missing"
assert_equal "$(with_outcome skipped)" "by-code skips"
assert_equal "$(proftally tests --format=json | jq '.tests[] | select(.name == "hang") | .seconds > 0')" true
assert_equal "$(tests sign.c:4)" "crash hang sign (negative)"
assert_equal "$(tests days.c:7)" children
proftally report --format=snapshot -o ../last.tally
assert_equal "$(tests --from=../last.tally days.c:5)" "by-output children skips"

ran() { sed -nE 's/.*Test +#[0-9]+: (.*[^ .]) \.+ .*/\1/p' stdout | sort | paste -sd,; }
assert_status 0 proftally run --since=HEAD --affected -- "${CTEST[@]}" -LE bad
assert_equal "$(ran)" ""
sed -i '7s/1/+1/' sign.c
build_project
echo 'add_test(new ../check day)' >>"build dir/CTestTestfile.cmake"
proftally tests --since=HEAD --format=ctest | xargs "${CTEST[@]}" -LE bad >stdout
assert_equal "$(ran)" "new,sign (small)"
proftally tests data.c --format=ctest | xargs "${CTEST[@]}" >stdout 2>stderr
assert_equal "$(ran)" ""
rm -f "build dir"/default.profraw
assert_status 0 proftally run --since=HEAD --affected -- "${CTEST[@]}" -LE bad
assert_equal "$(ran)" "new,sign (small)"
assert_fails "cannot use the preset" proftally run --per-test -- ctest --preset all
assert_fails "ran no test" proftally run --per-test -- ./check day

# A preset keeps its own filter, and a fixture runs for those that need it.
cat >>"build dir/CTestTestfile.cmake" <<'CMAKE'
add_test(prepare ../check answer)
set_tests_properties(prepare PROPERTIES FIXTURES_SETUP data _BACKTRACE_TRIPLES "a;1;;")
set_tests_properties("sign (large)" PROPERTIES FIXTURES_REQUIRED data DEPENDS "words;children")
CMAKE
echo 'set(CTEST_CUSTOM_PRE_TEST "touch \"before tests\"")' >"build dir/CTestCustom.cmake"
rm -r .proftally
git commit -qam second
assert_status 0 proftally run --per-test -- ctest --preset good
assert_lacks stderr Warning
[[ -e "build dir/before tests" ]] || fail "CTEST_CUSTOM_PRE_TEST ran elsewhere"
assert_equal "$(tests sign.c:4)" "sign (negative)"
sed -i '6s/STEP/+STEP/' sign.c
build_project
assert_status 0 proftally run --since=HEAD --affected -- ctest --preset good
sed -i /Disabled/d stdout
assert_equal "$(ran)" "prepare,sign (large)"
assert_status 0 proftally run --since=HEAD --affected -- "${CTEST[@]}" -I 2,2
sed -i /Disabled/d stdout
assert_equal "$(ran)" ""
git commit -qam third
sed -i '7s/week/+week/' days.c
assert_contains <(proftally tests --since=HEAD 2>&1) "ran outside the tests"
git checkout -q days.c

rm -r .proftally
meson setup out >/dev/null
assert_status 1 proftally run --per-test -- meson test -C out
assert_equal "$(with_outcome failed)" tap
assert_equal "$(tests sign.c)" "basic negative small"
assert_equal "$(tests days.c:5)" "day twin"
assert_status 0 proftally run --per-test -- meson test -C out --suite two
assert_equal "$(tests sign.c:6)" basic
sed -i '7s/+1/1/' sign.c
build_project
assert_status 0 proftally run --since=HEAD --affected -- meson test -C out --no-suite bad
assert_equal "$(sed -nE 's|^[0-9]/7 .*[ :]([a-z]+) +OK .*|\1|p' stdout)" small
export LLVM_PROFILE_FILE=$SCRATCH/ignored.profraw
proftally tests days.c:5 --format=meson | xargs meson test -C out >stdout
assert_contains stdout "2/2 "
proftally tests data.c --format=meson | xargs meson test -C out >stdout
assert_lacks stdout " OK "
