// Numbers as people read them, and elements. Strings only ever become text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** At most that many characters. It keeps both ends, since names often differ only in the last. */
function abridged(text, most) {
  const all = [...text];
  const tail = Math.floor(most / 3);
  return all.length <= most ? text : [...all.slice(0, most - tail - 1), "…", ...all.slice(all.length - tail)].join("");
}

const FORMATS = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));

/** Whole if it is large, and with more decimals the smaller it is. */
function amount(value) {
  return FORMATS[[1000, 10, 1].filter((least) => Math.abs(value) < least).length].format(value).replace(/^-0$/, "0");
}

/** The size in square metres, and the name, of the unit that suits an area. */
const areaUnit = (metres) => [[1e6, "km²"], [1e4, "ha"]].find(([size]) => metres >= size) ?? [1, "m²"];

function area(metres) {
  const [size, name] = areaUnit(metres);
  return `${amount(metres / size)} ${name}`;
}

/** To a tenth of a percent, but never none or all unless it is. */
function share(part, whole) {
  const percent = part === 0 ? 0 : 100 * part / whole;
  if (percent > 0 && percent < 0.05) return "under 0.1%";
  return part < whole && percent >= 99.95 ? "over 99.9%" : `${percent.toFixed(1)}%`;
}

/** The size in seconds, and the name, of the unit that suits an axis of time. */
const timeUnit = (last) => [[3600, "h"], [60, "min"]].find(([size]) => last >= 5 * size) ?? [1, "s"];

/** By `round`, it is in whole seconds from a minute up, and in whole minutes from two hours. */
function duration(seconds, round = Math.round) {
  if (seconds < 60) return `${amount(seconds)} s`;
  const whole = seconds < 7200 ? round(seconds) : 60 * round(seconds / 60);
  const parts = [[Math.floor(whole / 3600), "h"], [Math.floor(whole / 60) % 60, "min"], [whole % 60, "s"]];
  const given = parts.map(([count]) => count > 0);
  return parts.slice(given.indexOf(true), given.lastIndexOf(true) + 1).flat().join(" ");
}

/** The greatest of 1, 2 or 5 times a power of ten that is at most `most`. */
function roundBelow(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** A pixel of an ImageData, `part` of the way from one colour to the other. */
function pixel(from, to = from, part = 0, opacity = 1) {
  const ends = channels(to);
  const mixed = channels(from).map((start, i) => start + (ends[i] - start) * part);
  return new Uint32Array(new Uint8ClampedArray([...mixed, 255 * opacity]).buffer)[0];
}

/** A pixel for each shade, from 0 to 255. */
const shades = (dark, light, opacity) => Uint32Array.from({ length: 256 }, (_, i) => pixel(dark, light, i / 255, opacity));

/** Over a basemap, ground that was not studied must not pass for ground where nothing was found. */
const UNKNOWN = { name: "No data", colour: "#3a3f45" };
const VEIL = pixel(UNKNOWN.colour, UNKNOWN.colour, 0, 0.8);
