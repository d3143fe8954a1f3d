// Conversion of the option `start_at` to the fields that edit it.

export type StartFields = { mode: "now" | "reset" | "time"; time: string };

const padNumber = (value: number) => String(value).padStart(2, "0");

/** A started run stores `startAt` as a UTC instant, which the service resolves to `resolvedTime` until it passes. */
export function toStartFields(startAt: string | null | undefined, resolvedTime?: number | null): StartFields {
  const text = startAt?.toLowerCase() || "now";
  if (text === "now" || text === "reset") return { mode: text, time: "" };
  if (!text.endsWith("z")) return { mode: "time", time: text };
  if (!resolvedTime) return { mode: "now", time: "" };
  const date = new Date(resolvedTime);
  return { mode: "time", time: `${padNumber(date.getHours())}:${padNumber(date.getMinutes())}` };
}
