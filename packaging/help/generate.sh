#!/bin/sh
# Writes the man page and the shells' completions into the current folder. They are made from the
# program's --help, so they cannot drift from it.
# Usage: generate.sh MULBUL
set -eu
mulbul=$1
here=$(dirname "$0")

"$mulbul" --help >page.txt
awk -v command=mulbul -f "$here/parse.awk" page.txt >help.tsv
commands=$(awk -F '\t' '$1 == "command" { print $3 }' help.tsv)
for command in $commands; do
  # A build without GDAL has no help for the map commands.
  "$mulbul" "$command" --help >page.txt || continue
  awk -v command="$command" -f "$here/parse.awk" page.txt >>help.tsv
done

for shell in bash fish zsh; do
  awk -F '\t' -f "$here/$shell.awk" help.tsv >"mulbul.$shell"
done
awk -F '\t' -v version="$("$mulbul" --version)" -f "$here/man.awk" help.tsv >mulbul.1
gzip -9 --no-name --force mulbul.1
