// The label, icon, tone and list group of each run state.

import type { LucideIcon } from "@lucide/svelte";
import Activity from "@lucide/svelte/icons/activity";
import Check from "@lucide/svelte/icons/check";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import Gauge from "@lucide/svelte/icons/gauge";
import Hand from "@lucide/svelte/icons/hand";
import Hourglass from "@lucide/svelte/icons/hourglass";
import Pause from "@lucide/svelte/icons/pause";
import Repeat from "@lucide/svelte/icons/repeat";
import Square from "@lucide/svelte/icons/square";
import Unplug from "@lucide/svelte/icons/unplug";
import type { ResultSummary, RunState, TaskStatus, TestCounts } from "@/bindings/runs";
import { t } from "@/lib/i18n";
import type { Tone } from "@/lib/tone";

export type RunGroup = "attention" | "active" | "ready" | "ended";

const STATE_STYLES: Record<RunState, { label: string; icon: LucideIcon; tone: Tone; group: RunGroup }> = {
  ready: { label: "report-state-ready", icon: CircleDashed, tone: "neutral", group: "ready" },
  running: { label: "report-state-running", icon: Activity, tone: "accent", group: "active" },
  paused: { label: "report-state-paused", icon: Pause, tone: "neutral", group: "active" },
  waiting: { label: "report-state-waiting", icon: Hourglass, tone: "accent", group: "active" },
  interrupted: { label: "report-state-interrupted", icon: Unplug, tone: "danger", group: "attention" },
  done: { label: "report-state-done", icon: Check, tone: "success", group: "ended" },
  stalled: { label: "report-state-stalled", icon: Repeat, tone: "warning", group: "attention" },
  capped: { label: "report-state-capped", icon: Gauge, tone: "warning", group: "attention" },
  blocked: { label: "report-state-blocked", icon: Hand, tone: "warning", group: "attention" },
  stopped: { label: "report-state-stopped", icon: Square, tone: "neutral", group: "ended" },
};

const OPEN_GATE_STYLE = { label: "home-needs-you", icon: Hand, tone: "warning", group: "attention" } as const;

/** A running or waiting run with an open gate needs the user, whether or not the agent is blocked on it. */
export function getStateStyle({ state }: { state: RunState }, hasGate = false) {
  const style = STATE_STYLES[state];
  return hasGate && style.group === "active" && state !== "paused" ? OPEN_GATE_STYLE : style;
}

const NEEDS_USER_STYLE = { label: "board-needs-you", tone: "warning" } as const;

/** The column of the task board that each status belongs to. */
export const TASK_STYLES: Record<TaskStatus, { label: string; tone: Tone }> = {
  proposed: NEEDS_USER_STYLE,
  blocked: NEEDS_USER_STYLE,
  open: { label: "board-open", tone: "neutral" },
  doing: { label: "board-doing", tone: "accent" },
  done: { label: "board-done", tone: "success" },
};

export const needsUser = ({ status }: { status: TaskStatus }) => TASK_STYLES[status] === NEEDS_USER_STYLE;

/** Returns 1 for a check that did not fail, and otherwise the fraction of its executed tests that passed. */
export function getPassRatio(result: ResultSummary | undefined): number {
  if (result && result.verdict !== "fail") return 1;
  const { passed = 0, failed = 0 } = result?.tests ?? {};
  return passed ? passed / (passed + failed) : 0;
}

/** Formats the non-zero counts, as in `Tests: 734 passed, 110 skipped`. Returns "" if no test was counted. */
export function formatTestCounts(tests: TestCounts | null | undefined): string {
  const counts = [
    tests?.passed && t("live-tests-passed", { count: tests.passed }),
    tests?.failed && t("live-tests-failed", { count: tests.failed }),
    tests?.skipped && t("live-tests-skipped", { count: tests.skipped }),
  ].filter(Boolean);
  return counts.length ? t("live-test-counts", { counts: counts.join(", ") }) : "";
}

export const formatCycleName = (number: number) => (number ? t("live-cycle", { number }) : t("live-baseline"));
