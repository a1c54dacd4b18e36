// Makes every form and button of the site act once on a double click or a double tap. A form that
// is sent again all the same is answered by lobby/submissions.py.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;
// The page stays if its form downloads a file, or if the visitor stops the browser's wait.
const RESEND_AFTER_MS = 5000;
// A game decides what its own buttons do, and a replay's steps are meant to be pressed quickly.
const REPEATABLE = "#stage, .steps";

/** @type {PointerEvent | null} */
let lastPress = null;
let isSecondPress = false;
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

watch("pointerdown", (/** @type {PointerEvent} */ press) => {
  isSecondPress =
    lastPress !== null &&
    press.timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < DOUBLE_TAP_PIXELS;
  lastPress = press;
});
watch("keydown", () => {
  isSecondPress = false;
});

// The second click may land on another button, which the first has put under the pointer.
watch("click", (/** @type {MouseEvent} */ event) => {
  const target = event.target instanceof Element ? event.target : null;
  if (!target?.closest("button, input[type=submit]") || target.closest(REPEATABLE)) return;
  // Not every browser counts taps in `detail`, which is 0 for a key.
  const isSecondTap = event.detail > 0 && isSecondPress && lastPress?.pointerType === "touch";
  if (event.detail > 1 || isSecondTap) swallow(event);
});

// It may also land beside a dialog that the first has opened, which would close it again.
watch("cancel", (event) => isSecondPress && event.preventDefault());
