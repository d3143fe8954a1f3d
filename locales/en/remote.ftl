## Connections

remote-no-ssh = ssh was not found. Longrun needs it to connect to a host.
    .remedy = Install the OpenSSH client.
remote-invalid-destination = “{ $destination }” is not an SSH destination.
    .remedy = Give what you would type after `ssh`, such as `dev@box.example`.
remote-ssh-failed = ssh could not connect: { $output }
    .remedy = Check the destination, and that `ssh` logs in with a key and without a prompt.
remote-unverified-key = The host key is unknown or has changed: { $output }
    .remedy = Run `ssh { $destination }` in a terminal, and verify the key there.
remote-not-installed = Longrun is not installed on the host, or is too old to accept runs.
    .remedy = Install this version there with `longrun host install NAME`.
    .window-remedy = Install this version there from Settings → Hosts.
remote-other-version = The host has Longrun { $version }, and this machine has { $expected }.
    .remedy = { remote-not-installed.remedy }
    .window-remedy = { remote-not-installed.window-remedy }
remote-other-platform = The host runs { $platform }, so this machine's build of Longrun does not work there.
    .remedy = Build the same version of Longrun there with `cargo build --release -p longrun`, and copy it to `~/.local/bin/longrun`.
remote-install-failed = Longrun could not be installed on the host: { $output }
    .remedy = Build the same version there with `cargo build --release -p longrun`, and copy it to `~/.local/bin/longrun`.
remote-connection-lost = The SSH connection was lost.
    .remedy = Check the network and that the host is running, then try again.
remote-timed-out = The host did not respond in time.
    .remedy = { remote-connection-lost.remedy }
remote-not-delivered = The request was not delivered to { $host }. { $cause }
    .remedy = Try again when the host is reachable. Its runs continue meanwhile.
remote-not-confirmed = { $host } did not confirm the request, which may or may not have taken effect. { $cause }
    .remedy = Check the run when the host is reachable. A gate that is still open was not answered.
remote-invalid-response = { $host } sent an invalid response: { $cause }
    .remedy = Check that the host has the same version of Longrun as this machine.
remote-invalid-key = The request has an invalid run key or file name: “{ $key }”.
    .remedy = Install the same version of Longrun on both machines.
remote-reconnecting = { $host } is unreachable. The run continues there, and Longrun keeps reconnecting.

## Hosts

remote-invalid-name = “{ $name }” is not a valid host name.
    .remedy = Use up to 40 letters, digits, periods, hyphens and underscores. `local` is reserved for this machine.
remote-unknown-host = There is no host named { $name }.
    .remedy = Add it with `longrun host add NAME DESTINATION`.
    .window-remedy = Add it in Settings → Hosts.
remote-host-has-runs = { $name } has { $count ->
        [one] a run that was
       *[other] { $count } runs that were
    } sent from this machine.
    .remedy = Remove those runs first, which saves their work on a branch.
remote-program-title = Longrun
remote-platform-title = Platform
remote-installed = Version { $version }

## Runs

remote-started-elsewhere = The run has started on { $host }, and cannot move to another machine.
    .remedy = Continue it there, or create a new run.
remote-in-place = A run on a host cannot work directly on your files or continue one of your own sessions.
    .remedy = Let the run work in its own workspace, or run it on this machine.
remote-no-pull-request = A run on a host cannot open a pull request.
    .remedy = Have its result delivered on a branch, and push that branch yourself.
remote-invalid-ignored-path = { $path } is not a file or a directory inside the project.
    .remedy = Give an existing path, relative to the project directory.
remote-unsupported = This action is not available for a run on { $host }.
    .remedy = Connect to the host with ssh and do it there.
remote-run-is-live = The run is already running on { $host }.
    .remedy = Stop it first, or wait for it to end.
remote-run-removed = The run no longer exists on { $host }.
    .remedy = Remove it on this machine too, and create a new run.
remote-unsafe-path = The host's result has a file with an unsafe path: { $path }. Nothing was written.
    .remedy = Inspect the run's changes on the host.
remote-proved-on = The proof ran on the host { $host }, and was not repeated on the machine that applied the result.
remote-tray-unreachable = { $title } · unreachable · { $state }

## The window

remote-hosts = Hosts
remote-hosts-hint = A host is another machine that does your runs, over SSH. A run continues there while this machine sleeps.
remote-no-hosts = No hosts yet.
remote-add = Add a host
remote-name = Name
remote-destination = SSH destination
remote-destination-hint = What you would type after ssh. Your SSH configuration, agent and jump hosts apply.
remote-check = Check
remote-install = Install Longrun on { $name }
remote-install-hint = Copies this version to ~/.local/bin/longrun there. No credential is copied.
remote-reachable = Reachable
remote-unreachable = Unreachable
remote-badge-unreachable = { $name }, unreachable
remote-last-known = { $name } is unreachable. This is the last known state, as of { $time }.
remote-never-seen = { $name } is unreachable.
remote-run-on = Run on
remote-this-machine = This machine
remote-run-on-hint = The project is sent with your uncommitted work. The agent uses the account that is signed in there.
remote-ignored-paths = Ignored files to send
remote-ignored-paths-hint = One path on each line, relative to the project. No other ignored file is sent.
remote-lineup-hosts = Start each run on the first of these machines that is free:
