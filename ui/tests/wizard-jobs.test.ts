import { beforeEach, expect, test, vi } from "vitest";
import { DraftEditor } from "@/areas/goals/wizard/editor.svelte";
import { WizardJobs } from "@/areas/goals/wizard/jobs.svelte";
import { commands, type Draft, type Run } from "@/bindings/goals";
import { pendingJobs } from "@/lib/background.svelte";
import { createDeferred, createInComponent, flushUpdates } from "./support";

const WRITTEN_TESTS = { tests: [], dropped: ["src/a.js"] };

const createDraft = (project: string, runDirectory: string | null = null) =>
  ({ project, run_dir: runDirectory, sheet: { form: { outcome: "Dates", criteria: [] } } }) as unknown as Draft;

function openWizard(draft: Draft) {
  const { instance, destroy } = createInComponent(() => {
    const editor = new DraftEditor(draft);
    return { editor, jobs: WizardJobs.attach(editor) };
  });
  return { ...instance, destroy };
}

/** Starts to write tests, and returns a function that completes the request. */
async function startWriting(jobs: WizardJobs) {
  const response = createDeferred<Draft>();
  vi.spyOn(commands, "writeTests").mockReturnValue(response.promise);
  jobs.writeTests();
  await flushUpdates();
  return () => {
    response.resolve({ ...createDraft(""), written: WRITTEN_TESTS });
    return flushUpdates();
  };
}

const getLastStoredDraft = () => vi.mocked(commands.storeDraft).mock.lastCall?.[0];

beforeEach(() => {
  vi.spyOn(commands, "storeDraft").mockResolvedValue(null);
  vi.spyOn(commands, "openProjectDraft").mockImplementation(async (path) => createDraft(path));
  vi.spyOn(commands, "openRunDraft").mockImplementation(async (path) => createDraft("", path));
});

test("a result that arrives after the wizard was left is stored, and is listed until the wizard is opened", async () => {
  const { jobs, destroy } = openWizard(createDraft("/left"));
  const finishWriting = await startWriting(jobs);
  destroy();
  await finishWriting();
  expect(getLastStoredDraft()).toMatchObject({ project: "/left", written: WRITTEN_TESTS });
  expect(pendingJobs.has(jobs.drafting)).toBe(true);
  openWizard(createDraft("/left"));
  expect(pendingJobs.has(jobs.drafting)).toBe(false);
});

test("a reopened wizard displays the running job and receives its result", async () => {
  const first = openWizard(createDraft("/reopened"));
  const finishWriting = await startWriting(first.jobs);
  first.destroy();
  const { editor, jobs } = openWizard(createDraft("/reopened"));
  expect(jobs.drafting.busy).toBe(true);
  await finishWriting();
  expect(editor.draft.written).toEqual(WRITTEN_TESTS);
});

test("a result follows a draft that was saved as a run", async () => {
  vi.spyOn(commands, "saveDraft").mockResolvedValue({ directory: "/saved/run" } as Run);
  const { editor, jobs } = openWizard(createDraft("/saved"));
  const finishWriting = await startWriting(jobs);
  await editor.save(({ directory }) => jobs.moveToRun(directory));
  await finishWriting();
  expect(getLastStoredDraft()).toMatchObject({ run_dir: "/saved/run", written: WRITTEN_TESTS });
});

test("an edit does not overwrite what is typed during its request", async () => {
  const { editor } = openWizard(createDraft("/typing"));
  vi.spyOn(commands, "editDraft").mockImplementation(async (draft) => ({ ...draft, starter: "bug" }));
  const edit = editor.edit({ kind: "apply_starter", starter: "bug" });
  editor.form.outcome = "Dates and times";
  await edit;
  expect([editor.draft.starter, editor.form.outcome]).toEqual(["bug", "Dates and times"]);
});
