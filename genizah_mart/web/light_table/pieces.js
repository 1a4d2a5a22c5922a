// A fragment on the table. Lengths are centimetres, as in photographs/arrangement.py.

const MIRRORED_OPACITY = 0.35;
const CONTACT_PIXELS = 900; // Edges are compared in a picture about this long.

const keyOf = (placed) => `${placed.sha256}:${placed.piece}`;
const rounded = (value) => Math.round(value * 1000) / 1000;

class Piece {
  constructor(fragment) {
    this.fragment = fragment;
    this.node = new Konva.Image({ draggable: true });
  }

  // Show a view of the fragment. Its own scale wins over `width`, which stands in for none.
  show(view, { image, width_cm, is_to_scale }, width) {
    this.view = view;
    this.isToScale = is_to_scale;
    const across = is_to_scale ? width_cm : (width ?? width_cm);
    const down = (across * image.height) / image.width;
    this.node.setAttrs({ image, width: across, height: down, scaleX: 1, scaleY: 1 });
    this.node.offset({ x: across / 2, y: down / 2 });
    this.mirror(false);
  }

  get width() {
    return this.node.width() * Math.abs(this.node.scaleX());
  }

  // The picture itself is mirrored, since Konva's handles would turn a negative scale into an angle.
  mirror(isMirrored) {
    this.isMirrored = isMirrored;
    this.node.sceneFunc((context, node) => {
      if (isMirrored) context.transform(-1, 0, 0, 1, node.width(), 0);
      context.drawImage(node.image(), 0, 0, node.width(), node.height());
    });
    this.shade();
  }

  shade(isClear = this.isClear) {
    this.isClear = isClear;
    this.node.opacity(this.isMirrored ? MIRRORED_OPACITY : isClear ? 0.55 : 1);
  }

  placed() {
    return {
      fragment_id: this.fragment.id,
      sha256: this.view.sha256,
      piece: this.view.piece,
      x_cm: rounded(this.node.x()),
      y_cm: rounded(this.node.y()),
      width_cm: rounded(this.width),
      degrees: rounded(this.node.rotation() % 360),
      is_mirrored: this.isMirrored,
      is_to_scale: this.isToScale,
    };
  }

  box() {
    return this.node.getClientRect({ relativeTo: this.node.getLayer() });
  }

  // For each row of pixels (or column, along y), where the piece begins and ends, in centimetres.
  extents(axis, perCm) {
    const { x, y, width, height } = this.box();
    const [left, top] = [Math.floor(x * perCm), Math.floor(y * perCm)];
    const [across, down] = [Math.ceil(width * perCm) + 2, Math.ceil(height * perCm) + 2];
    const context = new OffscreenCanvas(across, down).getContext("2d");
    context.setTransform(perCm, 0, 0, perCm, -left, -top);
    context.transform(...this.node.getTransform().getMatrix());
    this.node.sceneFunc()(context, this.node);
    const { data } = context.getImageData(0, 0, across, down);
    const found = new Map();
    for (let i = 0; i < across * down; i++) {
      if (data[4 * i + 3] < 128) continue;
      const [column, row] = [left + (i % across), top + Math.floor(i / across)];
      const [line, along] = axis === "x" ? [row, column] : [column, row];
      found.set(line, [found.get(line)?.[0] ?? along / perCm, (along + 1) / perCm]);
    }
    return found;
  }

  // Slide sideways, or up or down, until the outlines touch. They first come level if they must.
  meet(other) {
    const [own, theirs] = [this.box(), other.box()];
    const apart = { x: this.node.x() - other.node.x(), y: this.node.y() - other.node.y() };
    const isBeside =
      Math.abs(apart.x) / (own.width + theirs.width) >=
      Math.abs(apart.y) / (own.height + theirs.height);
    const [axis, level] = isBeside ? ["x", "y"] : ["y", "x"];
    const perCm = CONTACT_PIXELS / Math.max(own.width, own.height, theirs.width, theirs.height);
    const fixed = other.extents(axis, perCm);
    const gaps = () =>
      [...this.extents(axis, perCm)]
        .filter(([line]) => fixed.has(line))
        .map(([line, [start, end]]) =>
          apart[axis] >= 0 ? start - fixed.get(line)[1] : fixed.get(line)[0] - end,
        );
    if (!gaps().length) this.node[level](other.node[level]());
    const shift = gaps().reduce((a, b) => Math.min(a, b), Infinity);
    if (shift < Infinity) this.node[axis](this.node[axis]() + (apart[axis] >= 0 ? -shift : shift));
  }
}
