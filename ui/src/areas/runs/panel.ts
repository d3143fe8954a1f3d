import type { RunView } from "@/bindings/runs";

/** The props of a run screen tab. `run` changes with the ledger, so queries should depend on `id` only. */
export type PanelProps = { id: number; run: RunView };
