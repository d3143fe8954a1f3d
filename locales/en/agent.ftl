agent-missing = { $agent } is not installed: `{ $program }` was not found.
    .remedy = Install it with `npm install -g { $package }`, or choose another agent.
agent-broken = { $agent } did not start: { $cause }
    .remedy = Run `{ $program }` in a terminal to see the error, and update it if it is old.
agent-signed-out = { $agent } is not signed in.
    .remedy = Run `{ $login }` in a terminal.
agent-no-key = The keyring has no API key for { $agent }.
    .remedy = Store one with `longrun key set { $name }`.
    .window-remedy = Store one in Settings, or turn off paying with an API key.
agent-provider-key = Codex's provider "{ $provider }" needs the environment variable { $variable }, which is not set.
    .remedy = Export it in your shell's profile, then start Longrun again.
agent-ungated = { $agent } did not accept Longrun's hook, so risky commands would not wait for your approval.
    .remedy = Update it, and check that your organisation's policy allows hooks.
agent-no-sandbox = The sandbox of { $agent } cannot start: { $cause }
    .remedy = On Linux, install bubblewrap and socat and allow user namespaces. To let the agent work with all your permissions instead, use --no-sandbox.
    .window-remedy = On Linux, install bubblewrap and socat and allow user namespaces. To let the agent work with all your permissions instead, turn off the sandbox in the run's agent options.
agent-windows-no-sandbox = { $agent } has no sandbox on Windows.
    .remedy = To let it work with all your permissions, run `longrun settings --unsandboxed-checks true`. For a sandbox, use Longrun in WSL 2.
    .window-remedy = To let it work with all your permissions, allow checks without a sandbox in Settings. For a sandbox, use Longrun in WSL 2.
agent-windows-codex-sandbox = The elevated Windows sandbox of Codex is not set up.
    .remedy = Start `codex` once and let it set up its sandbox as an administrator. To let it work with all your permissions instead, run `longrun settings --unsandboxed-checks true`.
    .window-remedy = Start Codex once and let it set up its sandbox as an administrator. To let it work with all your permissions instead, allow checks without a sandbox in Settings.
agent-codex-argument = CODEX_ARGS in loop.env has an argument that Longrun does not support: { $argument }
    .remedy = Write it as `-c key=value`, or remove it.
agent-codex-unsandboxed = CODEX_ARGS in loop.env turns off the sandbox, which needs your explicit consent.
    .remedy = Remove that argument, or accept it with --no-sandbox.
    .window-remedy = Remove that argument, or turn off the sandbox in the run's agent options.
agent-bad-command = The agent command is not valid bash. { $cause }
    .remedy = Try it in a terminal, and check the quotes.
agent-command-missing = The agent command starts with `{ $program }`, which was not found or is not executable.
    .remedy = Install it, or give its path relative to the project directory.
agent-account-subscription = Your subscription: { $who }
agent-account-own-key = The API key that { $agent } is signed in with, billed per token
agent-account-variable = The API key in { $variable }, billed per token
agent-account-keyring = The API key that you stored in the keyring, billed per token
agent-account-provider = Your account with the provider "{ $provider }"
agent-account-command = Your agent command decides which account pays. Longrun cannot see it
agent-gateway-no-key = { $agent } is set to use the gateway { $host } and has no key for it. Longrun does not send your login to a gateway.
    .remedy = Put the gateway's key in { $variable }, or remove the base URL. To let this gateway receive your login, set LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-gateway-vendor-key = { $agent } is set to use the gateway { $host }, and the key in the keyring was not issued by that gateway.
    .remedy = Run without --api-key, or remove the base URL. To let this gateway receive the key, set LONGRUN_TRUSTED_GATEWAYS={ $host }.
    .window-remedy = Turn off paying with an API key, or remove the base URL. To let this gateway receive the key, set LONGRUN_TRUSTED_GATEWAYS={ $host }.
agent-account-gateway-variable = The gateway { $host }, with the key in { $variable }
agent-account-gateway-keyring = The gateway { $host }, with the key that you stored in the keyring
agent-account-gateway-own-key = The gateway { $host }, with the key in the settings of { $agent }
agent-account-trusted-gateway = { $account }, through the gateway { $host }
