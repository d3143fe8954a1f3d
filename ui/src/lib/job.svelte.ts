// `Job` tracks a cancellable command that the user started.

import { commands } from "@/bindings/shell";
import { toServiceError, type ServiceError } from "./errors";

export class Job {
  error = $state.raw<ServiceError>();
  #id = $state<string>();

  get busy(): boolean {
    return this.#id !== undefined;
  }

  /**
   * Calls `action` with a new job id, which it passes to a cancellable command. Returns the result, or `undefined`
   * after an error or cancellation.
   */
  async run<T>(action: (id: string) => Promise<T>): Promise<T | undefined> {
    const id = crypto.randomUUID();
    this.#id = id;
    this.error = undefined;
    try {
      return await action(id);
    } catch (thrown) {
      const error = toServiceError(thrown);
      if (error.kind !== "cancelled") this.error = error;
      return undefined;
    } finally {
      if (this.#id === id) this.#id = undefined;
    }
  }

  cancel = async () => {
    if (this.#id) await commands.cancelJob(this.#id);
  };
}
