// Makes every form, button and link of the site act once on a double click or a double tap. A form
// that is sent again all the same is answered by lobby/submissions.py.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;
// The page stays if its form downloads a file, or if the visitor stops the browser's wait.
const RESEND_AFTER_MS = 5000;
const CONTROLS = "a, button, summary, input[type=submit]";
// A game decides what its own buttons do, and a replay's steps are meant to be pressed quickly.
const REPEATABLE = "#stage, .steps";

/** @type {PointerEvent | null} */
let lastPress = null;
let isSecondPress = false;
/** Whether the last click that was let through was on something repeatable. */
let wasRepeatable = false;
/** The dialog that that click was in. @type {Element | null} */
let lastDialog = null;
let sentAt = -Infinity;
let showing = "";

/** A form that is sent after Back is a new request, so the server must not see it as a repeat. */
function startAfresh() {
  sentAt = -Infinity;
  showing = crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * The listener runs before those of the page's own scripts.
 * @template {Event} E
 * @param {string} type
 * @param {(event: E) => void} listener
 */
function watch(type, listener) {
  addEventListener(type, /** @type {EventListener} */ (listener), { capture: true });
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
function isPost({ target }) {
  return target instanceof HTMLFormElement && target.getAttribute("method") === "post";
}

startAfresh();
watch("pageshow", (/** @type {PageTransitionEvent} */ event) => event.persisted && startAfresh());
watch("input", () => {
  sentAt = -Infinity;
});

watch("submit", (event) => {
  if (!isPost(event)) return;
  if (event.timeStamp - sentAt < RESEND_AFTER_MS) swallow(event);
  else sentAt = event.timeStamp;
});

watch("formdata", (/** @type {FormDataEvent} */ event) => {
  if (isPost(event)) event.formData.set("page-showing", showing);
});

// Not every browser counts taps in `detail`, so a double tap is also told by its time and place.
watch("pointerdown", (/** @type {PointerEvent} */ press) => {
  isSecondPress =
    press.pointerType === "touch" &&
    lastPress !== null &&
    press.timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < DOUBLE_TAP_PIXELS;
  lastPress = press;
});
watch("mousedown", (/** @type {MouseEvent} */ press) => {
  isSecondPress ||= press.detail > 1;
});
watch("keydown", () => {
  isSecondPress = false;
});

// The second click may land on another control or on the board, which the first has put under the
// pointer. If the first has opened a dialog, it may land on a checkbox there, or on the backdrop.
watch("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isRepeatable = target.closest(REPEATABLE) !== null;
  const dialog = target.closest("dialog");
  const isGuarded = isRepeatable ? !wasRepeatable : target.closest(CONTROLS) !== null;
  if (isSecondPress && (isGuarded || dialog !== lastDialog)) swallow(event);
  else [wasRepeatable, lastDialog] = [isRepeatable, dialog];
  isSecondPress = false;
});
