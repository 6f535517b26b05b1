// Compares what Phaser draws with the sheets that `palswap bake` wrote, and counts its draw calls.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/**
 * Runs in the page.
 * @param {string} art
 * @returns {Promise<{ compared: number, wrong: number, draws: number }>}
 */
async function compare(art) {
  const { gl } = game.renderer;
  const drawElements = gl.drawElements.bind(gl);
  let draws = 0;
  game.renderer.on("prerender", () => (draws = 0));
  gl.drawElements = (...all) => ((draws += 1), drawElements(...all));
  for (const { sprite } of units) sprite.setTint(0xff8080).clearTint();
  const shot = await new Promise((done) => game.renderer.snapshot(done));
  const result = { compared: 0, wrong: 0, draws };
  const pixels = (image, x, y, width, height) => {
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, -x, -y);
    return canvas.getImageData(0, 0, width, height).data;
  };
  for (const { team, sprite } of units) {
    const file = await fetch(`out/${art}/baked/${team}/${sprite.frame.name.slice(0, -2)}`);
    const expected = pixels(await createImageBitmap(await file.blob()), 0, 0, sprite.width, sprite.height);
    const drawn = pixels(shot, sprite.x - sprite.displayOriginX, sprite.y - sprite.displayOriginY, sprite.width, sprite.height);
    result.compared += expected.length / 4;
    result.wrong += expected.filter((channel, at) => Math.abs(channel - drawn[at]) > 1).length;
  }
  return result;
}

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const body = await readFile(`.${pathname}`).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(pathname)] ?? "" }).end(body);
});
await new Promise((done) => server.listen(0, "127.0.0.1", done));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
for (const art of ["assets", "painted"]) {
  const page = await browser.newPage();
  page.on("pageerror", console.error);
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html?art=${art}`);
  // Shaders compile in the background.
  await page.waitForFunction(() => window.units && game.loop.frame > 30);
  const { compared, wrong, draws } = await page.evaluate(compare, art);
  await page.screenshot({ path: `out/${art}.png` });
  console.log(`${art}: ${compared} pixels compared, ${wrong} channels wrong, in ${draws} draw calls`);
  if (compared === 0 || wrong > 0 || draws !== 1) process.exitCode = 1;
}
await browser.close();
server.close();
