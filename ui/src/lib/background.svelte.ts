// Jobs that continue when the user leaves their screen. The sidebar lists them until their result has been seen.

import { untrack } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { Job } from "./job.svelte";

/** The jobs that are running, or that ended while their screen was not displayed. */
export const pendingJobs = new SvelteSet<BackgroundJob<unknown>>();

export class BackgroundJob<T = void> extends Job {
  result = $state.raw<T>();
  /** The message key of its name. */
  label = $state("");
  /** The screen that displays its progress and its result. */
  href = $state("");
  #viewerCount = 0;

  /** Does nothing while the job is busy. */
  async start(label: string, href: string, action: (id: string) => Promise<T>) {
    if (this.busy) return;
    this.label = label;
    this.href = href;
    this.result = undefined;
    pendingJobs.add(this);
    this.result = await this.run(action);
    if (this.#viewerCount > 0) pendingJobs.delete(this);
  }

  /** Declares that the calling component displays this job. Must be called during component initialisation. */
  attachViewer(): this {
    $effect(() =>
      untrack(() => {
        this.#viewerCount++;
        if (!this.busy) pendingJobs.delete(this);
        return () => void this.#viewerCount--;
      }),
    );
    return this;
  }
}

const jobsByKey: Record<string, BackgroundJob<unknown>> = {};

/** Returns the job for `key`, and attaches the calling component as its viewer. */
export function attachBackgroundJob<T>(key: string): BackgroundJob<T> {
  return (jobsByKey[key] ??= new BackgroundJob()).attachViewer() as BackgroundJob<T>;
}
