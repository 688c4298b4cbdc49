# Usage: zsh press_tab.zsh SHELL SETUP LINE...
# Types each line and a tab into a real interactive shell, and prints what the line became.
zmodload zsh/zpty
zpty shell "TERM=vt100 $1"
zpty -w shell "$2; proftally() { printf '<%s>\n' \"\$*\"; }; echo re''ady"
zpty -r shell reply '*ready*'
for line in "${@:3}"; do
  zpty -w shell "$line"$'\t'
  zpty -r shell reply $'*<*>\r'
  print -r -- "${${reply##*<}%>*}"
done
zpty -d shell
