// palswap in Phaser 4. Copy this file into your game.

/**
 * Queues the files of `palswap export --atlas`. Call it in `preload`.
 * @param {Phaser.Scene} scene
 * @param {string} folder
 */
export function loadPalswap(scene, folder) {
  if (scene.textures.exists("atlas")) return;
  scene.load.multiatlas("atlas", `${folder}/atlas.json`, folder);
  scene.load.json("palswap anims", `${folder}/atlas.json`);
  scene.load.json("palswap palette", `${folder}/atlas-palette.json`);
  scene.load.image("palswap palette", `${folder}/atlas-palette.png`);
  scene.load.text("palswap lookup", `${folder}/palswap.glsl`);
}

/**
 * @param {{ ramps: Record<string, string[]> }} range
 * @param {string | string[] | undefined} choice
 * @returns {string[] | undefined} Its colours, if the range has that ramp or that many shades.
 */
function rampOf({ ramps }, choice) {
  if (!Array.isArray(choice)) return ramps[choice];
  return choice.length === Object.values(ramps)[0].length ? choice : undefined;
}

export class Palswap {
  /** @param {Phaser.Scene} scene Make it in `create`. */
  constructor(scene) {
    const { renderer } = scene;
    this.data = scene.cache.json.get("palswap palette");
    this.rows = new Map();
    this.renderer = renderer;
    const image = scene.textures.get("palswap palette").getSourceImage();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    this.isStale = true;
    this.cells = canvas.getImageData(0, 0, image.width, image.height);
    scene.textures.get("atlas").setFilter(Phaser.Textures.FilterMode.NEAREST);
    for (const animation of scene.cache.json.get("palswap anims").anims) {
      if (!scene.anims.exists(animation.key)) scene.anims.create(animation);
    }

    // The stock batcher, with the lookup before its tint. The palette takes the last texture unit.
    const unit = renderer.maxTextures - 1;
    const node = new Phaser.Renderer.WebGL.RenderNodes.BatchHandlerQuad(renderer.renderNodes, { name: "palswap" });
    const fragmentProcess = `
      fragColor = palswap_color(fragColor.rgb, palswap_number(outTintEffect.bgr));
      fragColor.rgb *= fragColor.a;`;
    node.programManager.addAddition(
      { name: "palswap", additions: { fragmentHeader: scene.cache.text.get("palswap lookup"), fragmentProcess } },
      node.programManager.getAdditionIndex("Tint"),
    );
    node.updateTextureCount(unit);
    const setupUniforms = node.setupUniforms.bind(node);
    node.setupUniforms = (context) => {
      setupUniforms(context);
      if (this.isStale) this.upload();
      renderer.glTextureUnits.bind(this.texture, unit);
      node.programManager.setUniform("palswap_palette", unit);
      node.programManager.setUniform("palswap_layout", [...this.data.layout.slice(0, 3), this.cells.height]);
    };
    this.node = node;
  }

  /**
   * Shows a sprite of the atlas in a look. Its row goes in the sprite's second tint, so all looks share a draw.
   * @param {Phaser.GameObjects.Sprite} sprite
   * @param {Record<string, string | string[]>} look For each range, a ramp's name or a colour for each shade.
   * @returns {Phaser.GameObjects.Sprite}
   */
  paint(sprite, look) {
    const key = JSON.stringify(look);
    if (!this.rows.has(key)) this.rows.set(key, this.compose(look));
    const row = this.rows.get(key);
    const tint = ((row & 255) << 16) | (row & 0xff00);
    // Ending a hit flash must not end the look.
    sprite.clearTint = () => Object.getPrototypeOf(sprite).clearTint.call(sprite).setTint2(tint);
    return sprite.setRenderNodeRole("BatchHandler", this.node).setTint2(tint);
  }

  /**
   * @param {Record<string, string | string[]>} look
   * @returns {number} The row that it adds to the palette.
   */
  compose(look) {
    const { layout, rows, ranges, shades } = this.data;
    for (const [name, choice] of Object.entries(look)) {
      const fits = (range) => range.name === name && rampOf(range, choice);
      if (!ranges.some(fits)) throw new Error(`palswap has no ramp like ${name}=${choice}`);
    }
    const row = rows.length + this.rows.size;
    const start = layout[2] + row * shades.length * 2;
    const height = Math.ceil((start + shades.length * 2) / this.cells.width);
    if (height > this.cells.height) {
      const old = this.cells.data;
      this.cells = new ImageData(this.cells.width, height);
      this.cells.data.set(old);
    }
    shades.forEach((shade, place) => {
      const range = ranges[shade.range];
      const ramp = rampOf(range, look[range.name]) ?? range.ramps[shade.default];
      const [r, g, b, a = 255] = ramp[shade.shade].match(/\w\w/g).map((hex) => parseInt(hex, 16));
      this.cells.data.set([r, g, b, 255, Math.round((a * shade.alpha) / 255), 0, 0, 255], (start + place * 2) * 4);
    });
    this.isStale = true;
    return row;
  }

  upload() {
    if (this.texture) this.renderer.deleteTexture(this.texture);
    const { data, width, height } = this.cells;
    this.texture = this.renderer.createUint8ArrayTexture(new Uint8Array(data.buffer), width, height, false, false);
    this.isStale = false;
  }
}
