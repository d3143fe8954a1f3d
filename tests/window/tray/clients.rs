//! Test clients for the notification daemon and the tray's D-Bus menu.

use longrun_testkit::{CommandOutput, Value, wait_until};

use crate::harness::{APP_PATH, Desktop};

const TRAY_OBJECT_PATH: &str = "/org/ayatana/NotificationItem/tray_icon_tray_app_main";

pub struct Dunst<'a>(&'a Desktop);

pub struct Tray<'a> {
    desktop: &'a Desktop,
    pub pid: u32,
    bus_name: String,
}

pub fn wait_for_bus_name(desktop: &Desktop, name: &str) {
    CommandOutput::capture(desktop.build_command("gdbus").args(["wait", "--session", "--timeout", "60", name]))
        .assert_exit_code(0);
}

impl<'a> Dunst<'a> {
    /// Dunst has no buttons. It passes the actions to its `dmenu` program, here a script that selects the one in
    /// `~/selection`.
    pub fn start(desktop: &'a Desktop) -> Self {
        let selector =
            desktop.write_file("../select.sh", "#!/bin/sh\ngrep -F -m1 \"#$(cat ~/selection) \" && rm ~/selection\n");
        let log = desktop.write_file("../log.sh", "#!/bin/sh\necho \"$2: $3\" | paste -sd' ' >> ~/shown\n");
        desktop.run_bash("chmod +x ../select.sh ../log.sh; touch ../shown");
        let selector = selector.display();
        let log = log.display();
        let config = format!(
            "[global]\nmarkup = full\nstack_duplicates = no\ndmenu = {selector}\n[log]\nsummary = *\ntimeout = 0\nscript = {log}\n"
        );
        desktop.spawn(desktop.build_command("dunst").arg("-config").arg(desktop.write_file("../dunstrc", config)));
        wait_for_bus_name(desktop, "org.freedesktop.Notifications");
        Self(desktop)
    }

    /// Returns every notification so far, as "title: body".
    pub fn list_notifications(&self) -> Vec<String> {
        self.0.read_file("../shown").lines().map(str::to_owned).collect()
    }

    #[track_caller]
    pub fn wait_for_notification(&self, text: &str) -> String {
        wait_until(text, || self.list_notifications().into_iter().find(|notification| notification.contains(text)))
    }

    #[track_caller]
    pub fn wait_for_displayed_count(&self, count: usize) {
        let get_displayed_count = || {
            CommandOutput::capture(self.0.build_command("dunstctl").args(["count", "displayed"])).stdout.trim().parse()
        };
        wait_until(&format!("{count} notifications"), || (get_displayed_count() == Ok(count)).then_some(()));
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        let selection = self.0.write_file("../selection", label);
        wait_until(label, || {
            (!selection.exists())
                .then_some(())
                .or_else(|| self.0.build_command("dunstctl").arg("context").status().ok().and(None))
        });
    }
}

impl<'a> Tray<'a> {
    pub fn start(desktop: &'a Desktop) -> Self {
        let pid = desktop.spawn(desktop.build_command(APP_PATH).arg("--tray"));
        Self::connect_to(desktop, |name| name["pid"] == pid)
    }

    /// Connects to the tray of an app that is already running on `desktop`.
    pub fn connect(desktop: &'a Desktop) -> Self {
        Self::connect_to(desktop, |name| name["process"] == "longrun-app")
    }

    fn connect_to(desktop: &'a Desktop, is_app: impl Fn(&Value) -> bool) -> Self {
        wait_until("the tray", || {
            let names = run_busctl(desktop, &["list", "--unique"])?;
            let mut trays = names.as_array()?.iter().filter(|name| is_app(name)).map(|name| Self {
                desktop,
                pid: name["pid"].as_u64().unwrap() as u32,
                bus_name: name["name"].as_str().unwrap().to_owned(),
            });
            trays.find(|tray| !tray.list_items().is_empty())
        })
    }

    fn call_menu_method(&self, arguments: &[&str]) -> Option<Value> {
        run_busctl(
            self.desktop,
            &[
                &["--", "call", &self.bus_name, &format!("{TRAY_OBJECT_PATH}/Menu"), "com.canonical.dbusmenu"],
                arguments,
            ]
            .concat(),
        )
    }

    fn send_click(&self, id: &str) -> Option<Value> {
        self.call_menu_method(&["Event", "isvu", id, "clicked", "s", "", "0"])
    }

    /// Returns the id and label of every item, including those of submenus.
    pub fn list_items(&self) -> Vec<(String, String)> {
        fn collect_items(item: &Value) -> Vec<(String, String)> {
            let label = item[1]["label"]["data"].as_str().map(|label| (item[0].to_string(), label.replace("__", "_")));
            label
                .into_iter()
                .chain(item[2].as_array().into_iter().flatten().flat_map(|child| collect_items(&child["data"])))
                .collect()
        }
        self.call_menu_method(&["GetLayout", "iias", "0", "-1", "1", "label"])
            .map(|layout| collect_items(&layout["data"][1]))
            .unwrap_or_default()
    }

    /// Waits until two consecutive reads of the menu are equal and contain `label`, and returns that item's id.
    #[track_caller]
    pub fn wait_for_item(&self, label: &str) -> String {
        wait_until(label, || {
            let items = Some(self.list_items()).filter(|items| *items == self.list_items())?;
            items.into_iter().find(|item| item.1 == label).map(|item| item.0)
        })
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        wait_until(label, || self.send_click(&self.wait_for_item(label)));
    }

    /// Ignores the result of the click, because the app can exit before it replies.
    #[track_caller]
    pub fn quit(&self) {
        wait_until("the app to quit", || {
            if let Some((id, _)) = self.list_items().iter().find(|(_, label)| label == "Quit (runs continue)") {
                self.send_click(id);
            }
            (!longrun_host::process::is_alive(self.pid)).then_some(())
        });
    }

    #[track_caller]
    pub fn wait_for_icon(&self, label: &str) -> Vec<u8> {
        self.wait_for_item(label);
        let get_property = |name| {
            let value = run_busctl(
                self.desktop,
                &["get-property", &self.bus_name, TRAY_OBJECT_PATH, "org.kde.StatusNotifierItem", name],
            )?;
            value["data"].as_str().map(str::to_owned)
        };
        wait_until("the icon", || {
            std::fs::read(format!("{}/{}.png", get_property("IconThemePath")?, get_property("IconName")?)).ok()
        })
    }
}

fn run_busctl(desktop: &Desktop, arguments: &[&str]) -> Option<Value> {
    let output = CommandOutput::capture(
        desktop.build_command("busctl").args(["--user", "--json=short", "--timeout=2"]).args(arguments),
    );
    (output.exit_code == 0).then(|| output.stdout.parse().unwrap_or_default())
}
