// Text on a canvas. Its letters and its measures depend on the machine's fonts, and a chart is laid out around them.
/* exported watchCanvasText */

/** @param {boolean} isFontless whether each text gets the same measures everywhere, and a code is drawn in its place */
function watchCanvasText(isFontless) {
  const state = { hasCanvasText: false, hasOnlyPlainCanvases: true };
  const canvas = HTMLCanvasElement.prototype;
  canvas.getContext = noting(canvas.getContext, (args) => (state.hasOnlyPlainCanvases &&= args[0] === "2d"));
  canvas.transferControlToOffscreen = noting(canvas.transferControlToOffscreen, () => (state.hasOnlyPlainCanvases = false));
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    if (isFontless) doWithoutFonts(prototype);
    prototype.fillText = noting(prototype.fillText, () => (state.hasCanvasText = true));
    prototype.strokeText = noting(prototype.strokeText, () => (state.hasCanvasText = true));
  }
  return state;
}

/** @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} prototype */
function doWithoutFonts(prototype) {
  const BITS = 32;
  const { fillRect, strokeRect } = prototype;

  prototype.measureText = function (text) {
    const size = Number(this.font.match(/([\d.]+)px/)?.[1] ?? 10);
    const width = (String(text).length * size) / 2;
    const [up, down] = [0.8 * size, 0.2 * size];
    return /** @type {TextMetrics} */ ({
      width,
      actualBoundingBoxLeft: 0,
      actualBoundingBoxRight: width,
      actualBoundingBoxAscent: up,
      actualBoundingBoxDescent: down,
      fontBoundingBoxAscent: up,
      fontBoundingBoxDescent: down,
    });
  };

  /**
   * The bits of a hash of the text and its font, as a small block in the text's own paint.
   * @param {typeof fillRect} drawBit
   * @returns {typeof prototype.fillText}
   */
  const drawingCode = (drawBit) =>
    /** @this {typeof prototype} */
    function (text, x, y, widest) {
      const { font, textAlign, textBaseline, direction, letterSpacing, wordSpacing } = this;
      let hash = 1;
      for (const character of [text, widest, font, textAlign, textBaseline, direction, letterSpacing, wordSpacing].join()) {
        hash = Math.imul(hash ^ Number(character.codePointAt(0)), 0x9e3779b1);
        hash ^= hash >>> 15;
      }
      // The block lies where the text would, so that the canvas's edge does not cut it off.
      const left = x - ({ right: 8, end: 8, center: 4, left: 0, start: 0 })[textAlign];
      const top = y - ({ top: 0, hanging: 0, middle: 2, alphabetic: 4, ideographic: 4, bottom: 4 })[textBaseline];
      for (let bit = 0; bit < BITS; bit += 1) {
        if ((hash >>> bit) & 1) drawBit.call(this, left + (bit % 8), top + (bit >>> 3), 1, 1);
      }
    };
  prototype.fillText = drawingCode(fillRect);
  prototype.strokeText = drawingCode(strokeRect);
}
