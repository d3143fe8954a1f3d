// Display names of the agents.

import type { AgentId, AgentSpec, Options } from "@/bindings/runs";
import { t } from "./i18n";

const AGENT_NAMES = {
  codex: "Codex",
  claude: "Claude Code",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
  copilot: "Copilot CLI",
} satisfies Record<Exclude<AgentId, "acp" | "command">, string>;

/** Every agent that needs no command. */
export const NAMED_AGENTS = Object.keys(AGENT_NAMES) as AgentId[];

/** The agents that have interactive runs and a key in the keyring. */
export const NATIVE_AGENTS: AgentId[] = ["codex", "claude"];

export function getAgentName(agent: AgentId): string {
  if (agent === "acp") return t("acp-agent");
  return agent === "command" ? t("live-agent-command") : AGENT_NAMES[agent];
}

/** Returns the options that select `agent`. Model names are specific to an agent, and "" selects its default. */
export function buildAgentOptions(agent: AgentSpec | null, currentModel: string | null | undefined): Options {
  return currentModel ? { agent, model: "" } : { agent };
}
