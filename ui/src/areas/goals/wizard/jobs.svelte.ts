// The long-running jobs of a draft. They continue when the user leaves the wizard, and the user can edit the draft
// meanwhile, so each job writes back only the fields that it produces.

import { listen } from "@tauri-apps/api/event";
import { onDestroy } from "svelte";
import { commands, type Draft, type Message } from "@/bindings/goals";
import { BackgroundJob } from "@/lib/background.svelte";
import { buildHref } from "@/lib/router.svelte";
import { enqueueDraftOperation, getDraftOwner, openDraft, type DraftOwner } from "./drafts";
import type { DraftEditor } from "./editor.svelte";

export type StepProps = {
  editor: DraftEditor;
  jobs: WizardJobs;
  /** The user has tried to save, so a required field that is empty displays its error. */
  isSubmitted?: boolean;
};
type Progress = { done: number; total: number; step: Message };

const jobsByOwnerPath: Record<string, WizardJobs | undefined> = {};

export class WizardJobs {
  readonly drafting = new BackgroundJob();
  readonly counting = new BackgroundJob();
  readonly rehearsing = new BackgroundJob();
  draftingTarget = $state<"criteria" | "tests">();
  progress = $state.raw<Progress>();
  #owner: DraftOwner;
  /** Set while the wizard displays the draft. */
  #editor?: DraftEditor;

  private constructor(owner: DraftOwner) {
    this.#owner = owner;
  }

  /** Returns the jobs of the draft in `editor`. Must be called during component initialisation. */
  static attach(editor: DraftEditor): WizardJobs {
    const owner = getDraftOwner(editor.draft);
    const jobs = (jobsByOwnerPath[owner.path] ??= new WizardJobs(owner));
    jobs.#editor = editor;
    jobs.#listJobs().forEach((job) => job.attachViewer());
    onDestroy(() => {
      if (jobs.#editor === editor) jobs.#editor = undefined;
    });
    return jobs;
  }

  /** Redirects the results to the draft of `runDirectory`, once the draft has been saved as that run. */
  moveToRun(runDirectory: string) {
    jobsByOwnerPath[this.#owner.path] = undefined;
    jobsByOwnerPath[runDirectory] = this;
    this.#owner = { path: runDirectory, isRun: true };
    for (const job of this.#listJobs()) job.href = this.#buildHref(job);
  }

  async cancelAll() {
    await Promise.all(this.#listJobs().map((job) => job.cancel()));
  }

  suggestCriteria = () => {
    this.draftingTarget = "criteria";
    this.#start(this.drafting, "wizard-suggest", async (id, original) => {
      const { suggested } = await commands.suggestCriteria(id, original);
      await this.#updateDraft((draft) => Object.assign(draft, { suggested }));
    });
  };

  writeTests = () => {
    this.draftingTarget = "tests";
    this.#start(this.drafting, "wizard-write-tests", async (id, original) => {
      const { written } = await commands.writeTests(id, original);
      await this.#updateDraft((draft) => Object.assign(draft, { written }));
    });
  };

  countTests(command: string) {
    this.#start(this.counting, "wizard-count", async (id, original) => {
      const edit = {
        kind: "set_test_count",
        command,
        tests: await commands.countTests(id, original, command),
      } as const;
      await enqueueDraftOperation(async () => {
        if (!this.#findOpenEditor())
          await commands.storeDraft(await commands.editDraft(await openDraft(this.#owner), edit));
        await this.#findOpenEditor()?.edit(edit);
      });
    });
  }

  rehearse = () => {
    this.progress = undefined;
    this.#start(this.rehearsing, "wizard-step-rehearsal", async (id, original) => {
      const unsubscribe = await listen<Progress>("rehearsal-progress", ({ payload }) => (this.progress = payload));
      const { rehearsal, sheet } = await commands.rehearseDraft(id, original).finally(unsubscribe);
      await this.#updateDraft((draft) => {
        draft.rehearsal = rehearsal;
        draft.sheet.rehearsed = sheet.rehearsed;
      });
    });
  };

  #listJobs(): BackgroundJob[] {
    return [this.drafting, this.counting, this.rehearsing];
  }

  #buildHref(job: BackgroundJob): string {
    const { path, isRun } = this.#owner;
    return buildHref("/new", { [isRun ? "run" : "project"]: path, step: job === this.rehearsing ? "rehearsal" : null });
  }

  #findOpenEditor(): DraftEditor | undefined {
    return this.#editor?.isClosed ? undefined : this.#editor;
  }

  /** Stores the draft first, so that the service can add an agent's result to it even if the window has closed. */
  #start(job: BackgroundJob, label: string, action: (id: string, draft: Draft) => Promise<void>) {
    const editor = this.#editor;
    if (!editor) return;
    void job.start(label, this.#buildHref(job), async (id) => {
      await editor.store();
      await action(id, editor.snapshot);
    });
  }

  #updateDraft(update: (draft: Draft) => unknown): Promise<void> {
    return enqueueDraftOperation(async () => {
      if (!this.#findOpenEditor()) {
        const storedDraft = await openDraft(this.#owner);
        update(storedDraft);
        await commands.storeDraft(storedDraft);
      }
      // An editor may also have opened during the requests above.
      const editor = this.#findOpenEditor();
      if (editor) update(editor.draft);
    });
  }
}
