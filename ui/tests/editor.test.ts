import { beforeEach, expect, test, vi } from "vitest";
import { DraftEditor } from "@/areas/goals/wizard/editor.svelte";
import { commands, type Draft } from "@/bindings/goals";
import { toasts } from "@/lib/toasts.svelte";
import { createDeferred, createInComponent, createServiceError, flushUpdates } from "./support";

const AUTOSAVE_DELAY_MS = 200;

const createDraft = (criteria: object[] = []) =>
  ({ project: "/shop", sheet: { form: { outcome: "", criteria } } }) as Draft;

function createEditor(draft = createDraft()) {
  const { instance: editor, destroy } = createInComponent(() => new DraftEditor(draft));
  async function setOutcome(outcome: string) {
    editor.form.outcome = outcome;
    await flushUpdates();
  }
  return { editor, setOutcome, destroy };
}

const listAutosavedOutcomes = () =>
  vi.mocked(commands.storeDraft).mock.calls.map(([draft]) => draft.sheet.form.outcome);

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(commands, "storeDraft").mockResolvedValue(null);
  vi.spyOn(commands, "saveDraft").mockResolvedValue(undefined as never);
  vi.spyOn(commands, "discardDraft").mockResolvedValue(null);
});

test("adds an empty function criterion only if there is none", async () => {
  const criterion = { line: 3, layer: "function", text: "`make` → exit 0" };
  const { editor } = createEditor(createDraft([criterion]));
  expect(editor.form.criteria).toEqual([criterion]);
  vi.spyOn(commands, "editDraft").mockResolvedValue(createDraft());
  await editor.edit({ kind: "add_locks" });
  expect(editor.form.criteria).toEqual([{ line: null, layer: "function", text: "" }]);
});

test("does not autosave an unchanged draft", async () => {
  const { destroy } = createEditor();
  await vi.advanceTimersByTimeAsync(10 * AUTOSAVE_DELAY_MS);
  destroy();
  await flushUpdates();
  expect(listAutosavedOutcomes()).toEqual([]);
});

test("autosaves once per delay, even while the user keeps typing", async () => {
  const { setOutcome } = createEditor();
  await setOutcome("a");
  await vi.advanceTimersByTimeAsync(AUTOSAVE_DELAY_MS - 1);
  await setOutcome("ab");
  expect(listAutosavedOutcomes()).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(listAutosavedOutcomes()).toEqual(["ab"]);
});

test("autosaves a pending change when the component is destroyed", async () => {
  const { setOutcome, destroy } = createEditor();
  await setOutcome("a");
  destroy();
  await flushUpdates();
  expect(listAutosavedOutcomes()).toEqual(["a"]);
});

test("discards only after a running autosave, which would otherwise recreate the draft", async () => {
  const autosave = createDeferred<null>();
  vi.mocked(commands.storeDraft).mockReturnValue(autosave.promise);
  const { editor, setOutcome } = createEditor();
  await setOutcome("a");
  const discarded = editor.discard();
  await flushUpdates();
  expect(commands.discardDraft).not.toHaveBeenCalled();
  autosave.resolve(null);
  await discarded;
  expect(commands.discardDraft).toHaveBeenCalledOnce();
});

test("stops autosaving after a successful save, but not after a failed one", async () => {
  vi.mocked(commands.saveDraft).mockRejectedValueOnce(createServiceError("input"));
  const { editor, setOutcome } = createEditor();
  await expect(editor.save()).rejects.toMatchObject({ kind: "input" });
  await setOutcome("after the failure");
  await editor.save();
  await setOutcome("after the save");
  await vi.advanceTimersByTimeAsync(AUTOSAVE_DELAY_MS);
  expect(listAutosavedOutcomes()).toEqual(["after the failure"]);
});

test("reports a failed autosave and continues with the next", async () => {
  vi.mocked(commands.storeDraft).mockRejectedValueOnce(createServiceError("internal"));
  const { setOutcome } = createEditor();
  for (const outcome of ["a", "b"]) {
    await setOutcome(outcome);
    await vi.advanceTimersByTimeAsync(AUTOSAVE_DELAY_MS);
  }
  expect(toasts.visible).toMatchObject([{ isError: true }]);
  expect(listAutosavedOutcomes()).toEqual(["a", "b"]);
});

test("a snapshot is unaffected by later edits", async () => {
  const { editor, setOutcome } = createEditor();
  const { snapshot } = editor;
  await setOutcome("later");
  expect(snapshot.sheet.form.outcome).toBe("");
});
