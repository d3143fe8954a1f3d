//! A real gnome-keyring on a test's desktop.

use std::process::Stdio;

use longrun_testkit::CommandOutput;

use crate::harness::Desktop;
use crate::tray::clients::wait_for_bus_name;

pub fn start_keyring(desktop: &Desktop) {
    let password = std::fs::File::open(desktop.write_file("../password", "test")).unwrap();
    desktop.spawn(
        desktop
            .build_command("gnome-keyring-daemon")
            .args(["--foreground", "--unlock", "--components=secrets"])
            .stdin(Stdio::from(password)),
    );
    wait_for_bus_name(desktop, "org.freedesktop.secrets");
}

/// Returns the attributes and the value of each of Longrun's secrets.
pub fn list_secrets(desktop: &Desktop) -> String {
    CommandOutput::capture(desktop.build_command("secret-tool").args(["search", "service", "longrun"])).stdout
}
