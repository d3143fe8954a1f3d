// The numeric cap fields, and the conversion between the service's units and the displayed ones. Defaults and valid
// ranges come from the service.

import { HOUR, MINUTE } from "@/lib/format";

/** `option` is the field of `Options`, `cap` the field of `Caps`, and `unit` the size of one displayed unit. */
export const CAP_FIELDS = [
  { option: "max_cycles", cap: "cycles", label: "live-cap-cycles", unit: 1 },
  { option: "stall", cap: "stall", label: "live-cap-stall", unit: 1 },
  { option: "total_ms", cap: "total_ms", label: "live-cap-hours", unit: HOUR },
  { option: "cycle_ms", cap: "cycle_ms", label: "live-cap-cycle-minutes", unit: MINUTE },
  { option: "check_ms", cap: "check_ms", label: "live-cap-check-minutes", unit: MINUTE },
  { option: "max_memory", cap: "memory", label: "live-cap-memory", unit: 2 ** 30 },
  { option: "max_tokens", cap: "tokens", label: "live-cap-tokens", unit: 1e6 },
  { option: "max_usd", cap: "usd", label: "live-cap-money", unit: 1, isFloat: true },
  { option: "quota_reserve", cap: "quota_reserve", label: "live-cap-quota", unit: 0.01, isFloat: true },
] as const;

export type CapField = (typeof CAP_FIELDS)[number];
export type CapAmounts = Partial<Record<CapField["cap"], number | null>>;

export const toDisplayAmount = (field: CapField, amount: number) => Number((amount / field.unit).toPrecision(6));

/** A field without `isFloat` is an unsigned integer in Rust, so a negative `displayAmount` becomes 0. */
export function fromDisplayAmount(field: CapField, displayAmount: number): number {
  const amount = displayAmount * field.unit;
  return "isFloat" in field ? amount : Math.max(0, Math.round(amount));
}
