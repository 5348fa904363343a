# Joins the page's sources into SCRIPT, for the linter, and into one C++ string in OUT.
set(folder ${CMAKE_CURRENT_LIST_DIR}/page)
foreach(name data text geometry legend pen map chart table footprints houses paths flood inundation wildfire crowd escape drainage main)
  file(READ ${folder}/${name}.js source)
  string(APPEND script "${source}\n")
endforeach()
file(READ ${folder}/page.css style)
file(READ ${folder}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${SCRIPT} "${script}")
file(WRITE ${OUT} "namespace mulbul::report {
const char* page_source() { return R\"page(${page})page\"; }
}
")
