// Maps run events to their icon, CSS classes and text.

import type { LucideIcon } from "@lucide/svelte";
import ChevronRight from "@lucide/svelte/icons/chevron-right";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import Eye from "@lucide/svelte/icons/eye";
import Hand from "@lucide/svelte/icons/hand";
import Info from "@lucide/svelte/icons/info";
import ListChecks from "@lucide/svelte/icons/list-checks";
import MessageSquare from "@lucide/svelte/icons/message-square";
import ShieldCheck from "@lucide/svelte/icons/shield-check";
import TrendingUp from "@lucide/svelte/icons/trending-up";
import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
import Undo from "@lucide/svelte/icons/undo-2";
import UserRound from "@lucide/svelte/icons/user-round";
import type { CycleRow, Event } from "@/bindings/runs";
import { escapeInvisible, sanitizeOutput } from "@/lib/format";
import { formatMessage, t } from "@/lib/i18n";

/** `hasCodeSpans` is set for Longrun's own messages. The text of an agent or of the user is displayed literally. */
export type EventDisplay = { icon: LucideIcon; className: string; text: string; hasCodeSpans?: boolean };

const NOTICE_STYLES = {
  info: { icon: Info, className: "muted" },
  success: { icon: CircleCheck, className: "tone-success tone-text" },
  warning: { icon: TriangleAlert, className: "tone-warning tone-text" },
};

/** Returns `undefined` for events that only delimit a cycle. */
export function describeEvent(event: Event): EventDisplay | undefined {
  switch (event.kind) {
    case "agent_message":
      return { icon: MessageSquare, className: "", text: sanitizeOutput(event.text.trim()) };
    case "command_started":
      return { icon: ChevronRight, className: "mono muted clamped", text: escapeInvisible(event.command) };
    case "note":
      return { icon: UserRound, className: "tone-accent tone-text", text: event.text };
    case "checking":
      return { icon: ListChecks, className: "muted", text: t("live-checking") };
    case "proving":
      return { icon: ShieldCheck, className: "muted", text: t("live-proving") };
    case "reviewing":
      return { icon: Eye, className: "muted", text: t("live-reviewing") };
    case "reviewed":
      return { icon: Eye, className: "", text: event.progress ? t("rounds-progress") : t("rounds-no-progress") };
    case "gate_opened":
      return { icon: Hand, className: "tone-warning tone-text", text: t("live-gate-opened") };
    case "reverted":
      return {
        icon: Undo,
        className: "tone-warning tone-text clamped",
        text: `${t("live-reverted")} ${event.paths.join(", ")}`,
      };
    case "user_edits_overwritten":
      return { ...NOTICE_STYLES.warning, text: formatMessage(event.message) };
    case "notice":
      return {
        ...NOTICE_STYLES[event.severity],
        text: sanitizeOutput(formatMessage(event.message)),
        hasCodeSpans: event.message.key !== "common-verbatim",
      };
  }
}

/** Describes the measured progress of a completed cycle. */
export function describeCycleOutcome({ number, progressed, progress }: CycleRow): EventDisplay {
  if (!number) return { icon: ListChecks, className: "muted", text: t("live-baseline-hint") };
  const appearance = progressed
    ? { icon: TrendingUp, className: "tone-success tone-text" }
    : { icon: ListChecks, className: "muted" };
  const text = formatMessage(progress).replace(/^./, (first) => first.toUpperCase());
  return { ...appearance, text, hasCodeSpans: true };
}
