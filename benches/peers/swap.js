// A Map lookup for each pixel, as a peer for the in-place swap: node swap.js PIXELS PAIRS.
// "reset" restores the pixels, "swap" swaps them, and "save" writes them back. Each gets a reply.
const fs = require("fs");
const words = (path) => new Uint32Array(new Uint8Array(fs.readFileSync(path)).buffer);
const [original, pairs] = process.argv.slice(2).map(words);
const pixels = original.slice();
const shades = new Map();
// Keys of 24 bits are small integers, which is the engine's fastest kind.
for (let i = 0; i < pairs.length; i += 2) shades.set(pairs[i] & 0xffffff, pairs[i + 1] & 0xffffff);

function swap() {
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    if (pixel >>> 24 === 0) continue;
    const shade = shades.get(pixel & 0xffffff);
    if (shade !== undefined) pixels[i] = shade | (pixel & 0xff000000);
  }
}

const commands = { swap, reset: () => pixels.set(original), save: () => fs.writeFileSync(process.argv[2], pixels) };
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  commands[line]();
  console.log("done");
});
