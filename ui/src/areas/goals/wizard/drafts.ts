// Reads and writes stored drafts in the order of the calls, so that a screen never opens a draft that is being saved.

import { commands, type Draft } from "@/bindings/goals";

/** A draft belongs to a run directory, or to a project if its run does not exist yet. */
export type DraftOwner = { path: string; isRun: boolean };

let latestOperation: Promise<unknown> = Promise.resolve();

export function enqueueDraftOperation<T>(operation: () => Promise<T>): Promise<T> {
  const result = latestOperation.then(operation);
  latestOperation = result.catch(() => {});
  return result;
}

export const getDraftOwner = ({ run_dir, project }: Draft): DraftOwner => ({
  path: run_dir ?? project,
  isRun: !!run_dir,
});

export const openDraft = ({ path, isRun }: DraftOwner) =>
  isRun ? commands.openRunDraft(path) : commands.openProjectDraft(path);
