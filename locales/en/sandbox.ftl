sandbox-unavailable = The checks run the agent's code, and this system has no sandbox for them: { $cause }
    .remedy = On Linux, install bubblewrap and allow user namespaces. To let checks run with all your permissions instead, run `longrun settings --unsandboxed-checks true`.
    .window-remedy = On Linux, install bubblewrap and allow user namespaces. To let checks run with all your permissions instead, allow that in Settings.
sandbox-windows = The checks run the agent's code, and Windows has no sandbox for them. Codex is the only agent with a Windows sandbox of its own.
    .remedy = For a full sandbox, use Longrun in WSL 2. To let the checks and other agents run with all your permissions instead, run `longrun settings --unsandboxed-checks true`.
    .window-remedy = For a full sandbox, use Longrun in WSL 2. To let the checks and other agents run with all your permissions instead, allow checks without a sandbox in Settings.
sandbox-setup-failed = The sandbox of a check failed to start: { $cause }
    .remedy = Check the paths and ports under "Sandbox access" in the goal, then start the run again.
sandbox-setup-offline = The setup command { $command } needs the network, which the sandbox blocks: { $output }
    .remedy = Add "Network: yes" to the goal's constraints, or remove the setup command if the project already builds without it.
sandbox-accept-question = Let checks run an agent's code with all your permissions on this computer?
sandbox-accept = Allow checks without a sandbox
sandbox-accept-hint = Applies only if this system has no sandbox. Checks then run the agent's code with all your permissions, and the run's receipt records that. On Windows, it also applies to an agent that has no sandbox.
sandbox-waived = This system has no sandbox for checks. As you accepted, they run the agent's code with all your permissions.
sandbox-grants = Outside the sandbox, the checks can access: { $grants }
sandbox-invalid-grant = "{ $text }" under "Sandbox access" is not a local port, a path or a variable.
    .remedy = Write, for example: Sandbox access: port 5432, `/run/postgresql`, `~/data` (write), `$PGPASSWORD`
sandbox-privileged-port = Port { $port } is below 1024, so it cannot be forwarded into the sandbox.
    .remedy = Move the service to a higher port, or write "Network: yes" in the goal.
sandbox-needs =
    The sandbox blocked something that { $ids } tried to use. No tokens were spent.
    To allow it, add these lines to the goal's constraints. To continue without it, start the run again.
    { $lines }
sandbox-doctor = Sandbox for checks
