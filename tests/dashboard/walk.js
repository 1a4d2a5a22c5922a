// What a walk needs inside the page: a slow connection, and all that the screen says at one moment.

// Set `lagFrom` to a text. From the first answer that holds it, answers wait for the next request.
window.lagFrom = null;
const LONGEST_LAG_MS = 5000; // A page that has only begun to run has no timer, so may never ask.
let waiting = null;
let deadline;

window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", (event) => {
      if (!event.isTrusted) return;
      if (lagFrom !== null && new TextDecoder().decode(event.data).includes(lagFrom)) {
        [window.lagFrom, waiting] = [null, []];
        deadline = setTimeout(() => this.release(), LONGEST_LAG_MS);
      }
      if (!waiting) return;
      event.stopImmediatePropagation();
      waiting.push(event.data);
    });
  }

  send(request) {
    super.send(request);
    this.release();
  }

  release() {
    clearTimeout(deadline);
    for (const data of waiting ?? []) this.dispatchEvent(new MessageEvent("message", { data }));
    waiting = null;
  }
};

window.pressTwice = async (key) => {
  const press = () => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  press();
  await new Promise((done) => setTimeout(done, 50));
  press();
};

window.readScreen = () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((each) => each.textContent.trim());
  const typed = (label) => document.querySelector(`input[aria-label*="${label}"]`)?.value ?? "";
  const rows = all("tbody tr", document.querySelector("canvas[data-testid]") ?? document.head);
  return {
    is_still: !waiting && all("[data-test-script-state=notRunning]").length === 1,
    address: location.href,
    controls: {
      classmark: typed("Classmark"),
      with: typed("Compare with"),
      collection: typed("Collection"),
      scope: texts("[data-testid=stButtonGroup] [aria-checked=true]").join(),
      tab: texts("[role=tab][aria-selected=true]").join(),
    },
    compared: texts(".gm-compared thead .gm-link"),
    form: texts(".gm-so-far .gm-aside"),
    said: texts(".gm-said").sort(),
    note: all("textarea[aria-label=Note]").map((box) => box.value),
    rows: rows.map((row) => texts("td", row)),
    marked: rows.findIndex((row) => row.ariaSelected === "true"),
  };
};
