// palswap in Phaser 4. Copy this file into your game.

/**
 * Queues the files of `palswap export --atlas`. Call it in `preload`.
 * @param {Phaser.Scene} scene
 * @param {string} folder
 */
export function loadPalswap(scene, folder) {
  scene.load.multiatlas("atlas", `${folder}/atlas.json`, folder);
  scene.load.json("palswap anims", `${folder}/atlas.json`);
  scene.load.json("palswap palette", `${folder}/palette.json`);
  scene.load.image("palswap palette", `${folder}/palette.png`);
  scene.load.text("palswap lookup", `${folder}/palswap.glsl`);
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
    scene.anims.fromJSON(scene.cache.json.get("palswap anims"));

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
    return sprite.setRenderNodeRole("BatchHandler", this.node).setTint2(((row & 255) << 16) | (row & 0xff00));
  }

  /**
   * @param {Record<string, string | string[]>} look
   * @returns {number} The row that it adds to the palette.
   */
  compose(look) {
    const { layout, rows, ranges, shades } = this.data;
    const row = rows.length + this.rows.size;
    const start = layout[2] + row * shades.length * 2;
    const height = Math.ceil((start + shades.length * 2) / this.cells.width);
    if (height > this.cells.height) {
      const old = this.cells.data;
      this.cells = new ImageData(this.cells.width, height);
      this.cells.data.set(old);
    }
    shades.forEach((shade, place) => {
      const { name, ramps } = ranges[shade.range];
      const ramp = Array.isArray(look[name]) ? look[name] : (ramps[look[name]] ?? ramps[shade.default]);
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
