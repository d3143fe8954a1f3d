// Finds the code in Markdown. The window interprets no other Markdown syntax.

export type TextPart = { isCode: boolean; text: string };

const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
const CODE_SPAN = /(`{1,4})([^`](?:.*?[^`])??)\1(?!`)/s;

/** Splits `text` into prose and fenced code blocks, without their fences. A block that is not closed ends with `text`. */
export function splitCodeBlocks(text: string): TextPart[] {
  const parts: TextPart[] = [];
  let lines: string[] = [];
  let openFence = "";
  function endPart() {
    if (lines.some((line) => line.trim())) parts.push({ isCode: !!openFence, text: lines.join("\n") });
    lines = [];
  }
  for (const line of text.split("\n")) {
    const [, fence = "", info = ""] = FENCE.exec(line) ?? [];
    if (openFence ? fence.startsWith(openFence) && !info.trim() : fence) {
      endPart();
      openFence = openFence ? "" : fence;
    } else {
      lines.push(line);
    }
  }
  endPart();
  return parts;
}

/** Splits `text` into prose and code spans, without their backticks. */
export function splitCodeSpans(text: string): TextPart[] {
  // `split` returns the prose, and then the two groups of each match.
  return text.split(CODE_SPAN).flatMap((part, index) => {
    if (index % 3 === 1 || !part) return [];
    const isCode = index % 3 === 2;
    return { isCode, text: isCode ? part.replace(/^ (.+) $/s, "$1") : part };
  });
}
