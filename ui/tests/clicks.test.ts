import { beforeEach, expect, onTestFinished, test } from "vitest";
import { installClickGuard } from "@/lib/clicks";

beforeEach(installClickGuard);

function createButton(text: string) {
  const button = document.body.appendChild(document.createElement("button"));
  onTestFinished(() => button.remove());
  button.textContent = text;
  return button;
}

/** Returns whether the click reached `target`. */
function dispatchClick(target: Element, timeStamp: number, options: MouseEventInit = {}): boolean {
  const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, ...options });
  return target.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
}

test("discards a second click on a control that appeared under the pointer, until the interval has passed", () => {
  const start = createButton("Start the run");
  expect(dispatchClick(createButton("Review and start"), 0)).toBe(true);
  expect([450, 700, 850].map((timeStamp) => dispatchClick(start, timeStamp))).toEqual([false, false, true]);
});

test("discards a second click on a control whose meaning changed", () => {
  const button = createButton("Pause");
  dispatchClick(button, 0);
  button.textContent = "Resume";
  expect(dispatchClick(button, 100)).toBe(false);
});

test("accepts a repeat on the same control, a click elsewhere, and the keyboard", () => {
  const [first, second] = ["Show more", "Approve"].map(createButton);
  expect([dispatchClick(first, 0), dispatchClick(first, 100)]).toEqual([true, true]);
  expect(dispatchClick(second, 150, { detail: 0 })).toBe(true);
  expect(dispatchClick(second, 200, { clientX: 60 })).toBe(true);
});
