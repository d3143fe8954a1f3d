// The error type with which commands reject.

import type { Error as ServiceError } from "@/bindings/shell";

export type { ServiceError };

/** Returns a service error unchanged, and wraps any other thrown value as an internal error. */
export function toServiceError(thrown: unknown): ServiceError {
  if (typeof thrown === "object" && thrown !== null && "kind" in thrown && "message" in thrown) {
    return thrown as ServiceError;
  }
  return { kind: "internal", message: { key: "common-internal", args: { cause: String(thrown) } } };
}
