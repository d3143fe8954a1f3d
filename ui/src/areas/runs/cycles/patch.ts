// Parses the unified diff of one file into lines with line numbers.

export type PatchLine = {
  kind: "hunk" | "added" | "removed" | "context";
  text: string;
  oldLineNumber?: number;
  newLineNumber?: number;
};

export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let inHunk = false;
  let oldLineNumber = 0;
  let newLineNumber = 0;
  for (const line of patch.split(/\r?\n/)) {
    const hunk = line[0] === "@" && /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1);
    if (hunk) {
      inHunk = true;
      oldLineNumber = Number(hunk[1]);
      newLineNumber = Number(hunk[2]);
      lines.push({ kind: "hunk", text: line });
    } else if (line.startsWith("diff ")) {
      inHunk = false;
    } else if (inHunk) {
      if (line[0] === "+") lines.push({ kind: "added", text, newLineNumber: newLineNumber++ });
      if (line[0] === "-") lines.push({ kind: "removed", text, oldLineNumber: oldLineNumber++ });
      if (line[0] === " ")
        lines.push({ kind: "context", text, oldLineNumber: oldLineNumber++, newLineNumber: newLineNumber++ });
    }
  }
  return lines;
}
