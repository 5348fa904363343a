# Completion for zsh, from the records of parse.awk.
function escaped(text) {
  gsub(/\[|\]|:|\\/, "\\\\&", text)
  gsub(/'/, "'\"'\"'", text)
  return text
}

function add(specification) { arguments[$2] = arguments[$2] " \\\n    '" specification "'" }

{ action = $6 != "" ? "(" $6 ")" : "_files" }
$1 == "summary" && $2 != "mulbul" { order[++count] = $2 }
$1 == "command" { commands = commands "\n    '" $3 ":" escaped($5) "'" }
$1 == "operand" { add(($4 == "..." ? "*" : "") ":" escaped($5) ":" action) }
$1 == "option" { add("*" $3 ($4 == "" ? "" : "=") "[" escaped($5) "]" ($4 == "" ? "" : ":" escaped($4) ":" action)) }

END {
  print "#compdef mulbul"
  print "if ((CURRENT == 2)); then"
  print "  local -a commands=(" commands ")"
  print "  _arguments" arguments["mulbul"] " \\\n    ':command:{_describe command commands}'"
  print "  return"
  print "fi"
  print "shift words"
  print "((CURRENT--))"
  print "case $words[1] in"
  for (i = 1; i <= count; i++) print "  " order[i] ") _arguments -S" arguments[order[i]] " ;;"
  print "esac"
}
