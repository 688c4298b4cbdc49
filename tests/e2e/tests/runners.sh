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
add_test(crash ../check crash)
add_test(hang ../check hang)
set_tests_properties(crash hang PROPERTIES TIMEOUT 1 LABELS bad)
CMAKE
cat >"build dir/sub/CTestTestfile.cmake" <<'CMAKE'
add_test(children sh -c "../../check day && ../../check week")
set_tests_properties(children PROPERTIES ENVIRONMENT LLVM_PROFILE_FILE=elsewhere.profraw)
CMAKE
cat >meson.build <<'MESON'
project('demo')
foreach name : ['negative', 'small', 'day']
  test(name, find_program('check'), args: name)
endforeach
MESON
printf '%s\n' /check stdout stderr 'build dir' .proftally >.gitignore
commit first .
CTEST=(ctest --test-dir "build dir" -j4)
failed() { proftally tests --format=json | python3 -c 'import json, sys
print(*(test["name"] for test in json.load(sys.stdin)["tests"] if test["outcome"] == "failed"))'; }

build_project
assert_status 0 proftally run --format=lcov -o ../plain.info -- "${CTEST[@]}" -LE bad -E children
assert_status 0 proftally run --per-test --format=lcov -o ../apart.info -- "${CTEST[@]}" -LE bad -E children
assert_same ../plain.info ../apart.info
assert_equal "$(find .proftally -name '*.profraw' | wc -l)" 1 "raw profiles"
assert_equal "$(tests sign.c:4)" "sign (negative)"

read -ra runtime < <(proftally flags --link)
build_project "${runtime[@]}"
assert_status 8 proftally run --per-test -- "${CTEST[@]}"
assert_equal "$(failed)" "by-output crash hang"
assert_equal "$(tests sign.c:4)" "crash hang sign (negative)"
assert_equal "$(tests days.c:7)" children
proftally report --format=snapshot -o ../last.tally
assert_equal "$(tests --from=../last.tally days.c:5)" "by-output children"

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
assert_fails "presets" proftally run --per-test -- ctest --preset all
assert_fails "ran no test" proftally run --per-test -- ./check day

rm -r .proftally
meson setup out >/dev/null
assert_status 0 proftally run --per-test -- meson test -C out
assert_equal "$(tests sign.c)" "negative small"
assert_status 0 proftally run --since=HEAD --affected -- meson test -C out
assert_equal "$(awk '$1 ~ /^[0-9]\/3/ && / OK /' stdout | grep -o 'negative\|small\|day')" small
export LLVM_PROFILE_FILE=$SCRATCH/ignored.profraw
proftally tests days.c --format=meson | xargs meson test -C out >stdout
assert_contains stdout "1/1 "
proftally tests data.c --format=meson | xargs meson test -C out >stdout
assert_lacks stdout " OK "
