// The wizard's draft state. Each change is assessed immediately, and autosaved within `AUTOSAVE_DELAY_MS`.

import { onDestroy, untrack } from "svelte";
import {
  commands,
  type GoalAssessment,
  type Draft,
  type DraftEdit,
  type Run,
  type ProjectInfo,
} from "@/bindings/goals";
import { Query } from "@/lib/query.svelte";
import { runWithErrorToast } from "@/lib/toasts.svelte";
import { enqueueDraftOperation } from "./drafts";

const AUTOSAVE_DELAY_MS = 200;

/** Adds an empty function criterion if `draft` has none. Empty rows are not written to `goal.md`. */
function ensureFunctionRow(draft: Draft): Draft {
  const rows = draft.sheet.form.criteria;
  if (!rows.some((row) => row.layer === "function")) rows.push({ line: null, layer: "function", text: "" });
  return draft;
}

/** Must be constructed during component initialisation. */
export class DraftEditor {
  draft: Draft;
  readonly assessment: Query<GoalAssessment>;
  readonly survey: Query<ProjectInfo>;
  #timer?: ReturnType<typeof setTimeout>;
  #isClosed = false;

  constructor(initialDraft: Draft) {
    this.draft = $state(ensureFunctionRow(initialDraft));
    this.assessment = new Query(() => commands.assessGoal(this.draft.sheet));
    this.survey = new Query(() => commands.surveyProject(initialDraft.project));

    let previousJson = JSON.stringify(this.draft);
    $effect(() => {
      const currentJson = JSON.stringify(this.draft);
      if (currentJson !== previousJson) untrack(() => (this.#timer ??= setTimeout(this.store, AUTOSAVE_DELAY_MS)));
      previousJson = currentJson;
    });
    onDestroy(() => this.#timer && void this.store());
  }

  get form() {
    return this.draft.sheet.form;
  }

  /** A deep copy of the draft, unaffected by later edits. */
  get snapshot(): Draft {
    return $state.snapshot(this.draft) as Draft;
  }

  /** Whether the draft has been saved as a run or discarded. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  edit(edit: DraftEdit): Promise<void> {
    return this.#update((draft) => commands.editDraft(draft, edit));
  }

  addLocks(): Promise<void> {
    return this.#update(commands.addDraftLocks);
  }

  applyIssue(url: string): Promise<void> {
    return this.#update((draft) => commands.applyIssue(draft, url));
  }

  /** Repeats the request if the draft changes during it, so that nothing typed meanwhile is overwritten. */
  async #update(updateDraft: (draft: Draft) => Promise<Draft>) {
    const original = this.snapshot;
    const edited = await updateDraft(original);
    if (JSON.stringify(this.draft) === JSON.stringify(original)) this.draft = ensureFunctionRow(edited);
    else await this.#update(updateDraft);
  }

  /** Stores the draft without waiting for the autosave. */
  store = (): Promise<void> => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const draft = this.snapshot;
    return enqueueDraftOperation(() => runWithErrorToast(() => this.#isClosed || commands.storeDraft(draft)));
  };

  /** `onsaved` is called before any later operation on a draft. */
  save(onsaved?: (run: Run) => void): Promise<Run> {
    return this.#close(async (draft) => {
      const run = await commands.saveDraft(draft);
      onsaved?.(run);
      return run;
    });
  }

  discard(): Promise<unknown> {
    return this.#close(commands.discardDraft);
  }

  #close<T>(closeDraft: (draft: Draft) => Promise<T>): Promise<T> {
    if (this.#timer) void this.store();
    return enqueueDraftOperation(async () => {
      const result = await closeDraft(this.snapshot);
      this.#isClosed = true;
      return result;
    });
  }
}
