// Message keys and icons for each kind of alert channel.

import type { LucideIcon } from "@lucide/svelte";
import BellRing from "@lucide/svelte/icons/bell-ring";
import Send from "@lucide/svelte/icons/send";
import Terminal from "@lucide/svelte/icons/terminal";
import Webhook from "@lucide/svelte/icons/webhook";
import type { AlertChannel, ChannelKind } from "@/bindings/watch";

export type ChannelDescriptor = {
  kind: ChannelKind;
  icon: LucideIcon;
  name: string;
  description: string;
  field: string;
  hint: string;
};

export const CHANNEL_DESCRIPTORS: ChannelDescriptor[] = [
  {
    kind: "telegram",
    icon: Send,
    name: "watch-telegram",
    description: "watch-telegram-about",
    field: "watch-telegram-field",
    hint: "watch-telegram-hint",
  },
  {
    kind: "ntfy",
    icon: BellRing,
    name: "watch-ntfy",
    description: "watch-ntfy-about",
    field: "watch-ntfy-field",
    hint: "watch-ntfy-hint",
  },
  {
    kind: "webhook",
    icon: Webhook,
    name: "watch-webhook",
    description: "watch-webhook-about",
    field: "watch-webhook-field",
    hint: "watch-webhook-hint",
  },
  {
    kind: "command",
    icon: Terminal,
    name: "watch-command",
    description: "watch-command-about",
    field: "watch-command-field",
    hint: "watch-command-hint",
  },
];

export function formatChannelTarget(channel: AlertChannel): string {
  if (channel.kind === "telegram") return `@${channel.bot} → ${channel.paired.name}`;
  return channel.kind === "command" ? channel.command : channel.host;
}
