# Fails if two C++ files define a type of one name in one named namespace. No compiler says so, and
# the linker may then give one of them the other's inline functions.
FNR == 1 { depth = 0 }
/^namespace .*\{$/ { scope[++depth] = $2 }
/^\}  \/\/ namespace/ { --depth }
/^(struct|class|union|enum) / && !/^[^{]*;/ {
  sub(/^(struct|class|union|enum class|enum) (alignas\([^)]*\) |\[\[[a-z]*\]\] )?/, "")
  name = $1
  for (i = depth; i > 0; --i) name = scope[i] "::" name
  if (name ~ /[{<]/) next  # in an anonymous namespace, or a specialisation
  if (name in first) {
    print FILENAME ":" FNR ": " name " is also defined at " first[name] "; rename one"
    failed = 1
  }
  first[name] = FILENAME ":" FNR
}
END { exit failed }
