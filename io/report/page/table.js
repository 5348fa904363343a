/**
 * Adds a sortable table, and returns a function that shows it at a stop of the slider.
 * A column has a `name` and `value(row, stop)`; one of numbers has `show(value)` too.
 */
function drawTable({ name, about, note, rows, columns, sortedBy, descending = false }, visit) {
  const PAGE = 100;
  const collator = new Intl.Collator(undefined, { numeric: true });
  let [shown, stop] = [PAGE, 0];

  const clipped = (text) => element("span", { className: "clipped", title: text, dir: "auto" }, text);
  const body = element("tbody", {});
  const more = element("button", {}, "Show more");
  const heads = columns.map((column, index) => {
    const onclick = () => {
      descending = index === sortedBy && !descending;
      sortedBy = index;
      fill();
    };
    return element("th", { scope: "col", className: column.show ? "" : "text" }, element("button", { onclick }, column.show ? column.name : clipped(column.name)));
  });

  function line(row) {
    const cells = columns.map(({ value, show }, index) => {
      const held = value(row, stop);
      if (show) return element("td", {}, index === 0 ? element("button", {}, show(held)) : show(held));
      return element("td", { className: "text" }, index === 0 ? element("button", {}, clipped(String(held).trim() || "(no name)")) : clipped(String(held)));
    });
    return element("tr", { onclick: () => visit(row) }, ...cells);
  }

  function fill() {
    const { value, show } = columns[sortedBy];
    const compare = show ? (a, b) => (a > b) - (a < b) : collator.compare;
    const sorted = rows.map((row) => [value(row, stop), row]).sort(([a], [b]) => (descending ? compare(b, a) : compare(a, b)));
    body.replaceChildren(...sorted.slice(0, shown).map(([, row]) => line(row)));
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[sortedBy].setAttribute("aria-sort", descending ? "descending" : "ascending");
    more.hidden = shown >= rows.length;
  }

  more.onclick = () => {
    shown *= 3;
    fill();
  };
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  byId("tables").append(element(
    "section", { id: name.toLowerCase() },
    element("h2", {}, name),
    element("p", { className: "about", hidden: !about }, about),
    element("div", { className: "rows" }, table),
    element("p", { className: "aside" }, `${note} Choose a row to see it on the map. `, more),
  ));
  return (now) => {
    stop = now;
    fill();
  };
}

/**
 * The user's first field, or a number if that names nothing; then the results, where a phone still
 * shows them; then the user's other fields.
 */
function withOwnColumns(names, noun, results) {
  const own = names.map((name, i) => ({ name, value: (row) => row.fields[i] }));
  if (own.length === 0 || /^(x|y|lon|lat|longitude|latitude)$/i.test(names[0])) own.unshift({ name: noun, value: (row) => row.number });
  return [own[0], ...results, ...own.slice(1)];
}

/** The same for buildings, with their `label` first if one was chosen. */
function withLabel({ columns, label }, results) {
  const all = withOwnColumns(columns, "Building", results);
  if (label === null) return all;
  const others = all.filter((column) => !results.includes(column) && column.name !== label);
  return [{ name: label, value: (row) => row.label }, ...results, ...others];
}

function listing(rows, count, which, file) {
  if (count === 1) return `This is also in ${file}.`;
  return rows.length < count
    ? `These are the ${amount(rows.length)} ${which} of ${amount(count)}; ${file} has them all.`
    : `All ${amount(count)} are here and in ${file}.`;
}
