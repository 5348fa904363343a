# Turns the --help of `command` into tab-separated records: a kind, the command, and then
#   summary TEXT    usage TEXT    heading TEXT    footer LINE
#   command|operand|option NAME VALUE DESCRIPTION CHOICES
# It reads the layouts of CLI11 both before and since 2.5. In each, descriptions start in column 31.
BEGIN { OFS = "\t" }

function trim(text) {
  gsub(/^ +| +$/, "", text)
  return text
}

function end_entry(    kind, name, value, choices, at) {
  if (term == "") return
  sub(/^-h, */, "", term)
  sub(/ REQUIRED/, "", term)
  if (match(term, / (Needs|Excludes):/)) {
    description = description "." substr(term, RSTART)
    term = substr(term, 1, RSTART - 1)
  }
  at = index(term " ", " ")
  name = substr(term, 1, at - 1)
  value = trim(substr(term, at))
  kind = name ~ /^-/ ? "option" : name ~ /^[a-z]/ ? "command" : "operand"
  if (value ~ /^[a-z0-9]+(\|[a-z0-9]+)+$/) choices = value
  if (kind == "operand" && description ~ /^[a-z]+( or [a-z]+)+$/) choices = description
  gsub(/\|| or /, " ", choices)
  print kind, command, name, value, trim(description), choices
  term = description = ""
}

in_footer { print "footer", command, $0; next }
/^ *$/ { end_entry(); next }

!usage && /mulbul.* \[OPTIONS\]/ {
  usage = substr($0, match($0, /mulbul( [a-z]+)? \[OPTIONS\]/))
  print "summary", command, trim(summary)
  print "usage", command, usage
  next
}
!usage { summary = summary " " trim($0); next }

/^[^ ].*:$/ && $0 != "Examples:" { print "heading", command, substr($0, 1, length($0) - 1); next }
/^[^ ]/ { in_footer = 1; print "footer", command, $0; next }

substr($0, 1, 30) ~ /^ +$/ { description = trim(description) " " trim($0); next }
{
  end_entry()
  # A term too long for its column has the line to itself.
  fits = substr($0, 30, 1) == " " && substr($0, 31) !~ /^(--|Needs:|Excludes:|REQUIRED)/
  term = trim(fits ? substr($0, 1, 30) : $0)
  description = fits ? trim(substr($0, 31)) : ""
}

END { end_entry() }
