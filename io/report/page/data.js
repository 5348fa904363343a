// Reads what page.cpp packed.

/** What a layer holds where it has no value. */
const NONE = -(2 ** 29);

async function unpack(name) {
  const text = atob(document.getElementById(`data-${name}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

async function readLayer(name, count) {
  const bytes = new Uint8Array(await (await unpack(name)).arrayBuffer());
  const values = new Int32Array(count);
  for (let i = 0, at = 0, value = 0; i < count; ++i) {
    let folded = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = bytes[at++];
      folded |= (byte & 127) << shift;
    }
    value += (folded >>> 1) ^ -(folded & 1);
    values[i] = value;
  }
  return values;
}

/**
 * The pixels of that kind, and a function that gives their values at a stop. `rise` has their
 * changes, in a row for each stop, and is summed in place.
 */
function wetPixels(kinds, kind, rise, stops) {
  const wet = new Int32Array(rise.length / stops);
  for (let i = 0, count = 0; i < kinds.length; ++i) if (kinds[i] === kind) wet[count++] = i;
  for (let i = wet.length; i < rise.length; ++i) rise[i] += rise[i - wet.length];
  return [wet, (stop) => rise.subarray(stop * wet.length, (stop + 1) * wet.length)];
}

/** Cubic metres, to three digits. */
function volumeOf(code) {
  const powers = Math.max(0, Math.floor((code - 100) / 900));
  return (code - 900 * powers) * 10 ** powers / 100;
}

/** A canvas that is clear where the basemap does not cover the map; or null if there is none. */
async function readBasemap() {
  if (!document.getElementById("data-basemap")) return null;
  const [colours, cover] = await Promise.all(["basemap", "cover"].map(async (name) => createImageBitmap(await (await unpack(name)).blob())));
  const canvas = element("canvas", { width: colours.width, height: colours.height });
  const context = canvas.getContext("2d");
  context.drawImage(colours, 0, 0);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(cover, 0, 0);
  return canvas;
}

/**
 * Takes out what lets a name spoil the text around it: an override of direction, which would show
 * 17 as 71 to the end of the sentence; a line break; and a tower of accents.
 */
const tamed = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/[\u2028\u2029]/g, " ").replace(/(\p{M}{4})\p{M}+/gu, "$1");

async function readData() {
  const facts = JSON.parse(tamed(await (await unpack("facts")).text()));
  const layers = await Promise.all(
    Object.entries(facts.layers).map(async ([name, count]) => [name, await readLayer(name, count)]),
  );
  return [facts, Object.fromEntries(layers), await readBasemap()];
}
