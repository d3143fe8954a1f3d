import { expect, test } from "vitest";
import BlockMarkdown from "@/components/BlockMarkdown.svelte";
import InlineMarkdown from "@/components/InlineMarkdown.svelte";
import { renderComponent } from "./support";

const listTexts = (selector: string) => [...document.querySelectorAll(selector)].map((node) => node.textContent);

test.each([
  ["run `a` and `b c`", "run a and b c", ["a", "b c"]],
  ["`` echo `date` `` fails", "echo `date` fails", ["echo `date`"]],
  ["a lone ` stays", "a lone ` stays", []],
  ["Steps:\n```js\n  row(`a`)\n```\nDone", "Steps:\n  row(`a`)\nDone", ["  row(`a`)"]],
  ["````\n```\n````\n~~~\nopen <b>", "```\nopen <b>", ["```", "open <b>"]],
])("renders the code in %j inline", (text, expectedText, expectedCode) => {
  renderComponent(InlineMarkdown, { text });
  expect([document.body.textContent, listTexts("code")]).toEqual([expectedText, expectedCode]);
});

test("renders a code block with its indentation, between paragraphs", () => {
  renderComponent(BlockMarkdown, { text: "Steps:\r\n\r\n```py\r\nif a:\r\n\r\n    b()\r\n```\r\n\r\nSee `b`." });
  expect(listTexts("p, pre")).toEqual(["Steps:", "if a:\n\n    b()", "See b."]);
});

test("marks only a code span that starts the text, which must not be capitalised", () => {
  renderComponent(InlineMarkdown, { text: "`sh a` passes" });
  renderComponent(InlineMarkdown, { text: "tests pass in `sh b`" });
  expect(listTexts("code.leading")).toEqual(["sh a"]);
});
