// Access to the service's validation results.

import type { InvalidOption } from "@/bindings/runs";
import { formatMessage } from "./i18n";

/** Returns the message for `field` if `invalidOptions` has one. */
export function findOptionError(invalidOptions: InvalidOption[] | undefined, field: string): string | undefined {
  const invalidOption = invalidOptions?.find(({ error }) => error.field === field);
  return invalidOption && formatMessage(invalidOption.message);
}
