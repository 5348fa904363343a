# The man page, from the records of parse.awk.
function roff(text) {
  gsub(/\\/, "\\(rs", text)
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  return "\\&" text
}

function end_footer() {
  if (in_footer) print ".fi"
  in_footer = 0
}

NR == 1 { print ".TH MULBUL 1 \"\" \"" version "\""; print ".nh"; print ".ad l" }

$1 == "summary" && $2 == "mulbul" { print ".SH NAME\nmulbul \\- " $3 "\n.SH SYNOPSIS" }
$1 == "summary" && $2 != "mulbul" { end_footer(); print ".SH MULBUL " toupper($2) "\n" roff($3) "\n.PP" }
$1 == "usage" { print "\\fB" roff($3) "\\fR" }
$1 == "heading" { print ".SS " substr($3, 1, 1) tolower(substr($3, 2)) }
$1 == "command" || $1 == "operand" || $1 == "option" {
  print ".TP\n\\fB" roff($3) "\\fR" ($4 == "" ? "" : " \\fI" roff($4) "\\fR") "\n" roff($5)
}
$1 == "footer" {
  if (!in_footer) print ".PP\n.nf"
  in_footer = 1
  print roff($3)
}

END {
  end_footer()
  print ".SH EXIT STATUS"
  print ".TP\n0\nAnswered. IMPOSSIBLE is an answer."
  print ".TP\n1\n\\fBcheck\\fR found an input on which the program fails."
  print ".TP\n2\nBad usage or input."
  print ".TP\n3\nAny other failure."
  print ".SH SEE ALSO\nThe manual and the examples, in \\fIshare/doc/mulbul\\fR under the same prefix."
}
