// The window on the table: panning, zooming by wheel or pinch, and the ruler.

const PIXELS_PER_CM = [0.2, 2000];
const RULER_CM = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100];

class Viewport {
  constructor(container, ruler) {
    this.ruler = ruler;
    this.stage = new Konva.Stage({ container, draggable: true });
    this.stage.on("pointerdown", () => container.focus({ preventScroll: true }));
    this.stage.on("wheel", ({ evt }) => {
      // Until the table is clicked, the wheel scrolls the page. A trackpad's pinch sets ctrlKey.
      if (!evt.ctrlKey && !container.matches(":focus")) return;
      evt.preventDefault();
      const step = Math.max(-30, Math.min(30, evt.deltaY));
      this.zoom(Math.exp(-step / 150), this.stage.getPointerPosition());
    });
    for (const kind of ["touchstart", "touchmove", "touchend"]) {
      container.addEventListener(kind, (event) => this.pinch(event), { passive: true });
    }
    this.observer = new ResizeObserver(() => {
      const size = { width: container.clientWidth, height: container.clientHeight };
      if (size.width === this.stage.width() && size.height === this.stage.height()) return;
      this.stage.size(size);
      this.onResize();
    });
    this.stage.size({ width: container.clientWidth, height: container.clientHeight });
    this.observer.observe(container);
  }

  pinch({ touches }) {
    const before = this.fingers;
    this.fingers = null;
    if (touches.length !== 2) return;
    for (const node of [this.stage, ...this.stage.find("Image")]) node.stopDrag();
    const { left, top } = this.stage.container().getBoundingClientRect();
    const [a, b] = touches;
    const now = (this.fingers = {
      x: (a.clientX + b.clientX) / 2 - left,
      y: (a.clientY + b.clientY) / 2 - top,
      span: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1,
    });
    if (!before) return;
    this.stage.move({ x: now.x - before.x, y: now.y - before.y });
    this.zoom(now.span / before.span, now);
  }

  zoom(factor, about = { x: this.stage.width() / 2, y: this.stage.height() / 2 }) {
    const point = this.stage.getTransform().copy().invert().point(about);
    this.look(point, about, this.stage.scaleX() * factor);
  }

  fit(boxes) {
    const [left, top] = ["x", "y"].map((axis) => Math.min(...boxes.map((box) => box[axis])));
    const right = Math.max(...boxes.map((box) => box.x + box.width));
    const bottom = Math.max(...boxes.map((box) => box.y + box.height));
    const { width, height } = this.stage.size();
    const scale = Math.min((width - 40) / (right - left), (height - 76) / (bottom - top));
    const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.look(middle, { x: width / 2, y: height / 2 }, scale);
  }

  // Put a point of the table at a pixel of the window.
  look(point, pixel, wanted) {
    const scale = Math.max(PIXELS_PER_CM[0], Math.min(PIXELS_PER_CM[1], wanted));
    this.stage.scale({ x: scale, y: scale });
    this.stage.position({ x: pixel.x - point.x * scale, y: pixel.y - point.y * scale });
    const cm = RULER_CM.find((length) => length * scale >= 45) ?? RULER_CM.at(-1);
    this.ruler.textContent = `${cm} cm`;
    this.ruler.style.width = `${cm * scale}px`;
  }

  destroy() {
    this.observer.disconnect();
    this.stage.destroy();
  }
}
