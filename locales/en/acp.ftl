acp-account-model = The provider "{ $provider }" in OpenCode, with the model { $model }
acp-account-github-token = The Copilot subscription of the token in { $variable }

acp-handshake-failed = The agent command did not open an Agent Client Protocol (ACP) session: { $cause }
    .remedy = Check that it starts the agent in ACP mode. If the agent writes outside the project, grant that directory under "Sandbox access" in the goal.
acp-signed-out = The ACP agent is not signed in.
    .remedy = Start it in a terminal and sign in.
acp-model-rejected = { $agent } did not accept the model "{ $model }".
    .remedy = Choose one of its models with --model. In OpenCode the form is provider/model.
    .window-remedy = Choose one of its models in the run's agent options. In OpenCode the form is provider/model.
acp-no-keyring = { $agent } cannot use a key from Longrun's keyring.
    .remedy = Run with --api-key=false, and give the key to the agent as its documentation describes.
    .window-remedy = Turn off paying with an API key, and give the key to the agent as its documentation describes.
acp-policy-overridden = The system policy { $path } makes { $agent } ignore Longrun's policy, so risky commands would not wait for your approval.
    .remedy = Choose another agent. Or use --agent-acp, with which Longrun can hold only the tool calls that the agent asks permission for.
    .window-remedy = Choose another agent. Or start this one as an ACP agent, for which Longrun can hold only the tool calls that it asks permission for.
acp-keeps-log = A custom ACP agent cannot write held-out checks: it may keep a session log, where the run's agent could read them.
    .remedy = Choose a built-in agent for this step, such as Codex or Claude Code.

acp-sandboxed = The agent runs in Longrun's sandbox.
acp-unsandboxed = The agent runs without a sandbox.
acp-limit-gates = { $agent }: Longrun can hold a risky tool call for your approval only if the agent asks permission for it.
acp-limit-network = { $agent }: its commands can use the network and change its settings, because they run in the same sandbox as the agent.
acp-limit-usage = { $agent }: it may report its token usage late or not at all, so a cap on tokens or cost may apply late or never.
acp-limit-notes = { $agent }: your notes and late answers reach it in the next cycle.
acp-limit-compaction = { $agent }: Longrun cannot make it compact its context.
acp-limit-quota = { $agent }: it does not report its usage limit, so Longrun cannot keep part of it unused or detect paid extra usage.
acp-limit-own-rules = { $agent }: Longrun's approval rules replace your own allow and deny rules, and sub-agents are disabled.
acp-limit-port = { $agent }: it listens on a loopback port, which Longrun protects with a random password.

acp-agent = ACP agent
acp-command-hint = The command that starts the agent in Agent Client Protocol mode, such as: qwen --acp
acp-limitations = Limitations of this agent
acp-gates-partial = Longrun can hold a risky tool call for your approval only if the agent asks permission for it.
