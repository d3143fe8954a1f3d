import { beforeEach, describe, expect, test, vi } from "vitest";
import { CAP_FIELDS, fromDisplayAmount, toDisplayAmount } from "@/areas/runs/caps";
import AgentDialog from "@/areas/runs/run/AgentDialog.svelte";
import CapsDialog from "@/areas/runs/run/CapsDialog.svelte";
import { commands } from "@/bindings/runs";
import { createDeferred, flushUpdates, renderComponent } from "./support";

const RUN_ID = 7;
const INVALID_MONEY = { error: { field: "max_usd" }, message: { key: "options-max-usd", args: {} } };

function getLabel(text: string) {
  const label = [...document.querySelectorAll("label")].find(
    (label) => label.querySelector(".name")?.textContent === text,
  );
  if (!label) throw new Error(`no label with the text ${text}`);
  return label;
}

const getInput = (label: string) => getLabel(label).querySelector("input, select") as HTMLInputElement;
const getFieldError = (label: string) => getLabel(label).querySelector("[role=alert]")?.textContent;
const getSubmitButton = () => document.querySelector("button[type=submit]") as HTMLButtonElement;

async function setValue(label: string, value: string) {
  const input = getInput(label);
  input.value = value;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  await flushUpdates();
}

/** Submits the dialog, and returns the options that it sent, as JSON would carry them. */
async function submitDialog() {
  getSubmitButton().click();
  await flushUpdates();
  return JSON.parse(JSON.stringify(vi.mocked(commands.updateOptions).mock.lastCall?.[1] ?? null));
}

beforeEach(() => {
  vi.spyOn(commands, "validateOptions").mockResolvedValue([]);
  vi.spyOn(commands, "updateOptions").mockResolvedValue(null);
  vi.spyOn(commands, "getRunOptions").mockResolvedValue({
    agent: { kind: "codex" },
    caps: { cycles: 30, total_ms: 5_400_000, usd: 20, quota_reserve: 0.07 },
    settings: {
      sandbox: false,
      network: true,
      keep_conversation: false,
      api_key: false,
      extra_usage: false,
      every_ms: 0,
      mutation_ms: 0,
    },
    options: { model: "big", reviewer: { kind: "claude" }, stop_by: "07:00" },
  });
});

test.each(CAP_FIELDS)("the displayed amount of $option survives a round trip", (field) => {
  expect(toDisplayAmount(field, fromDisplayAmount(field, 7))).toBe(7);
});

describe("CapsDialog", () => {
  const MONEY = "Cost, in US dollars";

  beforeEach(async () => {
    renderComponent(CapsDialog, { id: RUN_ID, resumeOnSave: false, onclose: () => {} });
    await flushUpdates();
  });

  test("displays the effective caps in display units", () => {
    const labels = ["Total hours", "Usage limit to leave unused, in %", "Stop by (24-hour time)"];
    expect(labels.map((label) => getInput(label).value)).toEqual(["1.5", "7", "07:00"]);
  });

  test("sends only the edited fields, in the service's units", async () => {
    await setValue("Total hours", "2");
    await setValue("Memory, in GiB", "0.5");
    await setValue("Stop by (24-hour time)", "");
    expect(await submitDialog()).toEqual({ total_ms: 7_200_000, max_memory: 2 ** 29, stop_by: "" });
  });

  test("leaves an out-of-range value for the service to reject", async () => {
    await setValue("Cycles", "-3");
    expect(commands.validateOptions).toHaveBeenLastCalledWith({ max_cycles: 0 });
  });

  test("displays the service's error at its field, and blocks submission until it is corrected", async () => {
    vi.mocked(commands.validateOptions).mockResolvedValueOnce([INVALID_MONEY]);
    await setValue(MONEY, "0");
    await setValue("Cycles", "9");
    expect(getFieldError(MONEY)).toContain("more than US$ 0");
    expect(getFieldError("Cycles")).toBeUndefined();
    expect(await submitDialog()).toBeNull();
    await setValue(MONEY, "7.5");
    expect(await submitDialog()).toEqual({ max_cycles: 9, max_usd: 7.5 });
  });

  test("ignores a late error for a value that was replaced", async () => {
    const validation = createDeferred<object[]>();
    vi.mocked(commands.validateOptions).mockReturnValueOnce(validation.promise);
    await setValue(MONEY, "0");
    await setValue(MONEY, "5");
    validation.resolve([INVALID_MONEY]);
    await flushUpdates();
    expect(getFieldError(MONEY)).toBeUndefined();
  });
});

describe("AgentDialog", () => {
  beforeEach(async () => {
    renderComponent(AgentDialog, { id: RUN_ID, onclose: () => {} });
    await flushUpdates();
  });

  test("displays the service's settings, and sends nothing that was not edited", async () => {
    const toggles = [...document.querySelectorAll<HTMLInputElement>("[role=switch]")];
    expect(toggles.map(({ checked }) => checked)).toEqual([false, true, false, false, false]);
    expect(await submitDialog()).toEqual({});
  });

  test("removes the reviewer", async () => {
    await setValue("Reviewer", "");
    expect(await submitDialog()).toEqual({ remove_reviewer: true });
  });

  test("resets the model when the agent changes", async () => {
    await setValue("Agent", "claude");
    expect(await submitDialog()).toEqual({ agent: { kind: "claude" }, model: "" });
  });

  test("keeps the model when the original agent is selected again", async () => {
    await setValue("Agent", "claude");
    await setValue("Agent", "codex");
    expect(await submitDialog()).toEqual({});
  });
});
