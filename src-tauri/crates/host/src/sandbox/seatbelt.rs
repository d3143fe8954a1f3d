//! The sandbox on macOS: a Seatbelt profile for `sandbox-exec`. In a profile, the last rule that matches decides.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::SandboxPaths;
use super::path_rules::{Access, PathRules};

pub const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// It omits the services of the keychain, Launch Services and Apple events, which act outside the sandbox.
const BASE_PROFILE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty user-preference-read ipc-posix* ipc-sysv* system-socket)
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|stdout|stderr|dtracehelper)$"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
    "com.apple.system.notification_center" "com.apple.system.logger" "com.apple.logd" "com.apple.bsd.dirhelper"
    "com.apple.cfprefsd.daemon" "com.apple.cfprefsd.agent" "com.apple.FSEvents" "com.apple.PowerManagement.control"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
"#;

const NETWORK_PROFILE: &str = r#"(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  (global-name "com.apple.trustd.agent" "com.apple.networkd" "com.apple.SystemConfiguration.configd"
    "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

pub fn create_command(paths: &SandboxPaths, rules: &PathRules, argv: &[OsString]) -> Command {
    let mut profile = Profile { text: BASE_PROFILE.to_owned(), parameters: Vec::new() };
    if paths.policy.allows_network {
        profile.text.push_str(NETWORK_PROFILE);
    }
    for (path, access) in rules {
        let operations: &[_] = match access {
            // Metadata stays readable, so that a path can be resolved through a hidden directory.
            Access::Hidden => &["deny file-read-data file-read-xattr file-write* network-outbound"],
            Access::ReadOnly | Access::Ephemeral => &["allow file-read-data file-read-xattr", "deny file-write*"],
            // The shared directory holds the sockets of ssh-agent and tmux.
            Access::Writable if path == Path::new("/private/tmp") => &["allow file-write*"],
            Access::Writable => &["allow file-read-data file-read-xattr file-write* network-bind network-outbound"],
        };
        profile.add_rules(operations, path);
    }
    for path in paths.policy.resolve_existing_paths(&paths.policy.passed_sockets) {
        profile.add_rules(&["allow network-outbound"], &path);
    }
    let mut command = crate::process::create_command(PROGRAM);
    command.arg("-p").arg(profile.text);
    for (index, path) in profile.parameters.iter().enumerate() {
        let mut definition = OsString::from(format!("-DPATH_{index}="));
        definition.push(path);
        command.arg(definition);
    }
    command.arg("--").args(argv);
    command
}

struct Profile {
    text: String,
    /// A path is passed as a parameter, so that it is never parsed as part of `text`.
    parameters: Vec<PathBuf>,
}

impl Profile {
    fn add_rules(&mut self, operations: &[&str], path: &Path) {
        let index = self.parameters.len();
        self.text
            .extend(operations.iter().map(|operation| format!("({operation} (subpath (param \"PATH_{index}\")))\n")));
        self.parameters.push(path.to_owned());
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::path_rules::build_path_rules;
    use super::*;
    use crate::SandboxPolicy;

    #[test]
    fn the_profile_has_a_rule_for_each_path_after_those_of_its_ancestors() {
        let directory = tempfile::tempdir().unwrap();
        let data = dunce::canonicalize(directory.path()).unwrap().join("data");
        let copy = data.join("a \"copy\")");
        for file in [".git/HEAD", ".git/config"] {
            crate::fs::write(&copy.join(file), "").unwrap();
        }
        for allows_network in [false, true] {
            let policy = SandboxPolicy { allows_network, hidden_paths: vec![data.clone()], ..SandboxPolicy::default() };
            let paths = policy.resolve_paths(&copy, |_| None).unwrap();
            let command = create_command(&paths, &build_path_rules(&paths), &["bash".into()]);
            let args: Vec<_> = command.get_args().map(|arg| arg.to_str().unwrap()).collect();
            let profile = args[1];
            let find_rule = |operations: &str, path: &Path| {
                let definition = args.iter().find(|arg| arg.ends_with(&format!("={}", path.display()))).unwrap();
                let name = &definition[2..definition.find('=').unwrap()];
                profile.find(&format!("{operations} (subpath (param \"{name}\")))")).unwrap()
            };
            let offsets = [
                find_rule("(deny file-read-data file-read-xattr file-write* network-outbound", &data),
                find_rule("(allow file-read-data file-read-xattr file-write* network-bind network-outbound", &copy),
                find_rule("(deny file-write*", &copy.join(".claude")),
                find_rule("(deny file-write*", &copy.join(".git")),
            ];
            assert!(offsets.is_sorted(), "{profile}");
            assert!(profile.starts_with("(version 1)\n(deny default)") && !profile.contains("copy"));
            assert_eq!(profile.matches('(').count(), profile.matches(')').count());
            assert_eq!(profile.contains("(remote ip \"*:*\")"), allows_network);
            assert!(args.ends_with(&["--", "bash"]));
        }
    }
}
