# A new report removes the pages of files that are gone, and nothing else.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p old/deep kept
echo 'int main(void) { return 0; }' >main.c
for name in old/deep/a kept/b kept/c kept/d; do echo "int ${name##*/}(void) { return 0; }" >$name.c; done
build p main.c old/deep/a.c kept/*.c
collect p.profraw ./p
proftally report p.profraw --format=html -o out/
pages=out/coverage$PWD

cp "$pages/kept/b.c.html" "$pages/kept/copy.html"
echo 'my notes' >"$pages/kept/c.c.html"
mv "$pages/kept/d.c.html" moved.html
ln -s "$PWD/moved.html" "$pages/kept/d.c.html"
proftally report p.profraw main.c --format=html -o out/coverage/inner
find out -not -type d | grep -v '/a.c.html$\|/b.c.html$' | sort >expected

proftally report p.profraw main.c --format=html -o out/
find out -not -type d | sort >left
assert_same left expected
assert_equal "$(ls "$pages")" $'kept\nmain.c.html'

# page_of_first_release NAME TITLE HEADING: starts as release 0.1.0 started its pages.
page_of_first_release() {
  local root=${1//[^\/]/}
  mkdir -p "first/$(dirname "$1")"
  cat >"first/$1" <<HTML
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>$2</title>
<link rel="stylesheet" href="${root//\//../}style.css">
<script src="${root//\//../}control.js"></script>
</head>
<body>
<header class="top"><h1>${3:-}</h1>
HTML
}
page_of_first_release index.html Coverage 'Coverage <code class="muted">/moved/away/</code>'
page_of_first_release coverage/moved/away/index.html Coverage 'Coverage <code class="muted">/moved/away/</code>'
page_of_first_release coverage/moved/away/lib/index.html Coverage '<a href="">Coverage</a> / <a href="">lib/</a>'
page_of_first_release 'coverage/moved/away/lib/a&b.c.html' 'lib/a&amp;b.c'
page_of_first_release "coverage$PWD/old/gone.c.html" old/gone.c
page_of_first_release other/3.html ../a.c
mine=(first/coverage{"$PWD/old/copy.html","$PWD.saved/old/gone.c.html","$PWD/old/deep/gone.c.html"} first/other/copy.html)
for copy in "${mine[@]}"; do install -D "first/coverage$PWD/old/gone.c.html" "$copy"; done
cp first/other/3.html first/other/copy.html
proftally report p.profraw main.c --format=html -o first
assert_equal "$(find first/*/ -type f -not -name main.c.html | sort)" "$(printf '%s\n' "${mine[@]}" | sort)"
