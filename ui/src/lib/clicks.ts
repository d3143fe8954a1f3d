// Discards the second click of a double click if another control has appeared under the pointer in between.

import { on } from "svelte/events";

/** Longer than any system's default double-click time, which a slow double click exceeds. */
const REPEAT_INTERVAL_MS = 800;
const REPEAT_DISTANCE_PX = 8;
const CONTROL_SELECTOR = "button, a[href], label, summary";

type Click = { time: number; x: number; y: number; control: Element | null; name: string };

function describeClick({ timeStamp, clientX, clientY, target }: MouseEvent): Click {
  const control = target instanceof Element ? target.closest(CONTROL_SELECTOR) : null;
  const name = control?.getAttribute("aria-label") ?? control?.textContent?.trim() ?? "";
  return { time: timeStamp, x: clientX, y: clientY, control, name };
}

function isMisdirectedRepeat(previous: Click, click: Click): boolean {
  return (
    click.control !== null &&
    (click.control !== previous.control || click.name !== previous.name) &&
    click.time - previous.time < REPEAT_INTERVAL_MS &&
    Math.hypot(click.x - previous.x, click.y - previous.y) <= REPEAT_DISTANCE_PX
  );
}

/** Guards every control in the window. Returns a function that removes the guard. */
export function installClickGuard(): () => void {
  let previous: Click | undefined;
  function filterClick(event: MouseEvent) {
    // A click from the keyboard, or one that a label forwards to its input, has no click count.
    if (event.detail === 0) return;
    const click = describeClick(event);
    if (previous && isMisdirectedRepeat(previous, click)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      previous = click;
    }
  }
  return on(window, "click", filterClick, { capture: true });
}
