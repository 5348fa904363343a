# Completion for fish, from the records of parse.awk.
function quoted(text) {
  gsub(/[\\']/, "\\\\&", text)
  return "'" text "'"
}

BEGIN {
  print "function __mulbul_in"
  print "    set -l words (commandline -opc) mulbul"
  print "    test $words[2] = $argv[1]"
  print "end"
}

{ start = "complete -c mulbul -n '__mulbul_in " $2 "'" }
$1 == "command" { print start " -f -a " $3 " -d " quoted($5) }
$1 == "operand" && $6 != "" { print start " -n 'not __fish_seen_subcommand_from " $6 "' -f -a " quoted($6) }
$1 == "option" {
  print start " -l " substr($3, 3) ($6 != "" ? " -x -a " quoted($6) : $4 != "" ? " -r" : "") " -d " quoted($5)
}
