// Runs in a page before its own scripts. It lists the page's text, and finds text that is cut off.

(() => {
  const LABELS = ["aria-label", "aria-valuetext", "alt", "title", "placeholder"];
  const SLACK = 1.5; // pixels
  const painted = new Set();
  const ruler = document.createElement("canvas").getContext("2d");

  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    painted.add(text);
    fillText.call(this, text, ...place);
  };

  function* textNodes() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.data.trim() && !node.parentElement.closest("script, style, noscript")) yield node;
    }
  }

  /** Hidden text counts too. Commands do not, nor does text that names its own language. */
  function texts() {
    const isProse = (element) => !element.closest("code, textarea, body [lang]");
    const labels = [...document.body.querySelectorAll("*")]
      .filter(isProse)
      .flatMap((element) => LABELS.map((name) => element.getAttribute(name) ?? ""));
    const written = [...textNodes()].filter((node) => isProse(node.parentElement));
    return [
      ...new Set([document.title, ...written.map(({ data }) => data), ...labels, ...painted]),
    ];
  }

  function measure(text, element) {
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(element);
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    return ruler.measureText(text);
  }

  /** The box of each line's ink. A line's own box is much taller than its letters. */
  function inkOf(node) {
    const range = new Range();
    range.selectNodeContents(node);
    const font = measure(node.data, node.parentElement);
    return [...range.getClientRects()]
      .filter(({ width }) => width)
      .map(({ left, right, top, height }) => {
        const scale = height / (font.fontBoundingBoxAscent + font.fontBoundingBoxDescent);
        const baseline = top + font.fontBoundingBoxAscent * scale;
        return {
          left,
          right,
          top: baseline - font.actualBoundingBoxAscent * scale,
          bottom: baseline + font.actualBoundingBoxDescent * scale,
        };
      });
  }

  /** The elements around a node, up to one that scrolls, as the user can reach all of that. */
  function* boxesAround(node) {
    for (let element = node.parentElement; element; element = element.parentElement) {
      const style = getComputedStyle(element);
      if (/auto|scroll/.test(style.overflow)) return;
      if (!/^(inline|contents)$/.test(style.display))
        yield { element, clips: style.overflow !== "visible" };
      if (style.position === "fixed") return;
    }
  }

  function isShown(node) {
    for (let element = node.parentElement; element; element = element.parentElement) {
      if (getComputedStyle(element).clipPath === "inset(50%)") return false;
    }
    return node.parentElement.checkVisibility({ visibilityProperty: true });
  }

  function sticksOut(node, element, start, end) {
    const box = element.getBoundingClientRect();
    return inkOf(node).some(
      (ink) => ink[start] < box[start] - SLACK || ink[end] > box[end] + SLACK,
    );
  }

  /** Text must stay within the width of its own box, and of every box that clips. */
  function isTooWide(node) {
    return [...boxesAround(node)].some(
      ({ element, clips }, depth) => (clips || !depth) && sticksOut(node, element, "left", "right"),
    );
  }

  function isTooTall(node) {
    return [...boxesAround(node)].some(
      ({ element, clips }) => clips && sticksOut(node, element, "top", "bottom"),
    );
  }

  function isPlaceholderCut(field) {
    const { paddingLeft, paddingRight } = getComputedStyle(field);
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    return field.checkVisibility() && measure(field.placeholder, field).width > room + SLACK;
  }

  function cutTexts() {
    const shown = [...textNodes()].filter(isShown);
    const fields = [...document.querySelectorAll("input[placeholder]")].filter(isPlaceholderCut);
    const those = (isCut) => shown.filter(isCut).map(({ data }) => data.trim());
    return {
      wide: [...those(isTooWide), ...fields.map((field) => field.placeholder)],
      tall: those(isTooTall),
    };
  }

  /** Codes, links and clocks whose characters are not shown in the order in which they are typed. */
  function reversedTexts() {
    const leftOf = (node, index) => {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + 1);
      return range.getBoundingClientRect();
    };
    const isReversed = (node, { 0: found, index }) => {
      const [first, last] = [leftOf(node, index), leftOf(node, index + found.length - 1)];
      return first.top === last.top && first.left > last.left;
    };
    return [...textNodes()]
      .filter(isShown)
      .flatMap((node) =>
        [...node.data.matchAll(/\w+([-:+./]\w+)+|(?<!\w)[-+−]\d+/g)]
          .filter((match) => isReversed(node, match))
          .map(([found]) => found),
      );
  }

  window.paintedTexts = painted;
  window.proofread = () => ({
    texts: texts(),
    ...cutTexts(),
    reversed: reversedTexts(),
    language: document.documentElement.lang,
    direction: getComputedStyle(document.body).direction,
    width: document.documentElement.scrollWidth,
  });
})();
