// Functions that are injected into the page before each expression that a test evaluates.

const getText = (element) => element?.innerText.replace(/\s+/g, " ").trim();

/** Returns the visible, enabled elements that match `selector`, within the open dialog if there is one. */
function queryInteractive(selector) {
  const root = document.querySelector("dialog[open]") ?? document;
  return [...root.querySelectorAll(selector)].filter(
    (element) => element.getClientRects().length > 0 && !element.matches(":disabled, [aria-busy=true]"),
  );
}

/** Returns whether `name` starts with `prefix`, and `prefix` does not end in the middle of a word. */
const hasWordPrefix = (name, prefix) => name.startsWith(prefix) && !/^\p{L}{2}/u.test(name.slice(prefix.length - 1));

/** Prefers an exact match to a prefix match, and the screen's elements to the sidebar's. */
function findByName(name, elements, getName) {
  const isInSidebar = (element) => !!element.closest("body > * > nav");
  const candidates = elements.toSorted((a, b) => isInSidebar(a) - isInSidebar(b));
  return (
    candidates.find((element) => getName(element) === name) ??
    candidates.find((element) => hasWordPrefix(getName(element) ?? "", name))
  );
}

const findControl = (name) =>
  findByName(
    name,
    queryInteractive("button, a[href], summary, label"),
    (element) => element.ariaLabel ?? getText(element),
  );

const findField = (name) =>
  findByName(
    name,
    queryInteractive("input, select, textarea"),
    (element) => element.ariaLabel ?? element.labels[0]?.innerText.trim().split("\n")[0],
  );

/** Sets `data-test-target` on `element` only, so that WebDriver can select it. */
function markTarget(element) {
  document.querySelector("[data-test-target]")?.removeAttribute("data-test-target");
  element?.setAttribute("data-test-target", "");
  element?.scrollIntoView({ block: "nearest" });
}

/**
 * Sets `window.isTargetClicked` if the next click reaches the marked element, and discards that click otherwise.
 * WebDriver clicks at coordinates, so a click misses if a live update moves the element in the meantime.
 */
function interceptNextClick() {
  window.isTargetClicked = false;
  window.clickInterception?.abort();
  window.clickInterception = new AbortController();
  const checkTarget = (event) => {
    window.isTargetClicked = !!event.target.closest("[data-test-target]");
    if (window.isTargetClicked) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", checkTarget, { capture: true, once: true, signal: window.clickInterception.signal });
}

async function findViolations(theme) {
  // The themes differ only in colours, so the other rules run once.
  const runOnly = theme === "dark" ? ["color-contrast"] : ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const { violations } = await axe.run(document, { runOnly, resultTypes: ["violations"] });
  const messages = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  const main = document.querySelector("main");
  if (main.scrollWidth > main.clientWidth) {
    messages.push(`<main> overflows: scrollWidth ${main.scrollWidth} > clientWidth ${main.clientWidth}`);
  }
  const missingArgument = /\{\$\w+\}/.exec(main.innerText);
  if (missingArgument) messages.push(`missing message argument ${missingArgument[0]}`);
  return messages;
}

const waitForFrame = () => new Promise(requestAnimationFrame);
const waitForPaint = () => document.fonts.ready.then(waitForFrame).then(waitForFrame).then(waitForFrame);
