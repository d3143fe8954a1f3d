//! Drives the app through WebKit's WebDriver, locating elements by their accessible name.
//!
//! Each step polls until its element exists. On timeout it saves `target/shots/failed-*.png` and prints the page text.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use longrun_testkit::{CommandOutput, Value, get_repository_root, json, wait_until};
use tokio::runtime::Runtime;

use super::keys::{BACKSPACE, CONTROL_A, ENTER};
use super::{APP_PATH, Desktop, Rig};

/// Bounds a hang. It is not a performance assertion.
const STEP_TIMEOUT: Duration = Duration::from_secs(60);

const PAGE_SCRIPT: &str = include_str!("page.js");

pub struct Window {
    runtime: Runtime,
    client: Client,
    display: String,
}

impl Desktop {
    /// Launches the app and resizes its window to the smallest supported size.
    pub fn open_window(&self) -> Window {
        let port = find_free_port();
        self.spawn(&mut self.build_driver_command(port));
        self.connect(port)
    }

    /// Launches the app in the scripted model's network namespace, so that its runs can use the real agents.
    pub fn open_window_with_agents(&self, rig: &Rig) -> Window {
        // The network namespace is isolated, so the WebDriver port is relayed through a Unix socket.
        let port = find_free_port();
        let socket = self.root.join("driver.sock");
        let socket_path = socket.display();
        let tcp_address = format!("127.0.0.1:{port},retry=600,interval=0.1");
        self.spawn(&mut rig.wrap_command(&self.build_driver_command(port)));
        self.spawn(&mut rig.wrap_command(
            self.build_command("socat").args([format!("UNIX-LISTEN:{socket_path},fork"), format!("TCP:{tcp_address}")]),
        ));
        wait_until("the relay", || socket.exists().then_some(()));
        let listen = format!("TCP-LISTEN:{port},bind=127.0.0.1,fork");
        self.spawn(self.build_command("socat").args([listen, format!("UNIX-CONNECT:{socket_path},retry=10")]));
        self.connect(port)
    }

    fn build_driver_command(&self, port: u16) -> Command {
        let mut driver = self.build_command("WebKitWebDriver");
        driver.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true");
        driver
    }

    fn connect(&self, port: u16) -> Window {
        wait_until("the driver", || TcpStream::connect(("127.0.0.1", port)).ok());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(
            [("webkitgtk:browserOptions".to_owned(), json!({ "binary": APP_PATH }))].into_iter().collect(),
        );
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}"))).unwrap();
        let window = Window { runtime, client, display: self.display.clone() };
        window.get_element_text("nav");
        window.resize(900, 600);
        window
    }
}

fn find_free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Window {
    /// Navigates to `route`, such as `/settings?section=general`.
    pub fn navigate(&self, route: &str) -> &Self {
        self.eval(&format!("location.hash = {}", json!(route)));
        self
    }

    pub fn reload(&self) -> &Self {
        self.block_on(self.client.refresh()).unwrap();
        self
    }

    /// Clicks the button, link, tab, summary or label that has this text or `aria-label`. Repeats a click that missed.
    #[track_caller]
    pub fn click(&self, text: &str) -> &Self {
        self.act_on_element(text, "findControl", async |element| {
            self.client.execute(&format!("{PAGE_SCRIPT}\ninterceptNextClick();"), Vec::new()).await.map_err(drop)?;
            // WebDriver can report an error for a click that arrived, if that click removed the element.
            let click_result = element.click().await;
            // The script fails if the click has closed the window.
            let is_clicked = self.client.execute("return window.isTargetClicked", Vec::new()).await;
            if is_clicked.map_or(click_result.is_ok(), |value| value != false) { Ok(()) } else { Err(()) }
        })
    }

    /// Replaces the text of the field with this label. A line break presses Enter.
    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) -> &Self {
        self.act_on_element(label, "findField", async |element| {
            element.send_keys(&[CONTROL_A, BACKSPACE].concat()).await?;
            element.send_keys(&text.replace('\n', ENTER)).await
        })
    }

    /// Selects `option` in the `<select>` with this label.
    #[track_caller]
    pub fn select_option(&self, label: &str, option: &str) -> &Self {
        self.act_on_element(label, "findField", async |element| element.select_by_label(option).await)
    }

    /// Sends `keys` to the focused element.
    pub fn press_keys(&self, keys: &str) -> &Self {
        self.block_on(async { self.client.active_element().await?.send_keys(keys).await }).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) -> &Self {
        self.poll_until(&format!("the text {text:?}"), || self.get_page_text().contains(text).then_some(self))
    }

    #[track_caller]
    pub fn wait_for_no_text(&self, text: &str) -> &Self {
        self.poll_until(&format!("the text {text:?} to disappear"), || {
            (!self.get_page_text().contains(text)).then_some(self)
        })
    }

    /// Returns the visible text, except for the sidebar's recent runs, with whitespace collapsed.
    pub fn get_page_text(&self) -> String {
        self.eval("getText(document.body).replace(getText(document.querySelector('nav section')) ?? '', '')")
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Waits for the first element that matches `selector`, and returns its text.
    #[track_caller]
    pub fn get_element_text(&self, selector: &str) -> String {
        let script = format!("getText(document.querySelector({}))", json!(selector));
        self.poll_until(selector, || self.try_eval(&script).ok()?.as_str().map(str::to_owned))
    }

    /// Evaluates a JavaScript expression, and awaits it if it is a promise.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).unwrap()
    }

    pub fn resize(&self, width: u32, height: u32) -> &Self {
        let size_expression = "[innerWidth, innerHeight, outerWidth - innerWidth, outerHeight - innerHeight]";
        self.poll_until("the window's new size", || {
            let [inner_width, inner_height, frame_width, frame_height]: [u32; 4] =
                serde_json::from_value(self.eval(size_expression)).ok()?;
            if (inner_width, inner_height) == (width, height) {
                return Some(self);
            }
            self.block_on(self.client.set_window_size(width + frame_width, height + frame_height)).ok();
            None
        })
    }

    /// Saves `target/shots/NAME.png`.
    pub fn save_screenshot(&self, name: &str) -> PathBuf {
        let path = Path::new(APP_PATH).ancestors().nth(2).unwrap().join(format!("shots/{name}.png"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        // WebDriver's screenshot command hangs with software rendering.
        self.eval("waitForPaint()");
        let run_on_display = |program: &str, args: &[&str]| {
            CommandOutput::capture(Command::new(program).env("DISPLAY", &self.display).args(args))
                .assert_exit_code(0)
                .stdout
        };
        let id = run_on_display("xdotool", &["search", "--onlyvisible", "--name", "^Longrun$"]);
        run_on_display("import", &["-silent", "-window", id.trim(), path.to_str().unwrap()]);
        path
    }

    /// Saves screenshots in both themes. Panics on a missing message argument, horizontal overflow, or a WCAG AA
    /// violation that axe-core detects.
    #[track_caller]
    pub fn audit_screen(&self, name: &str) -> &Self {
        self.poll_until("the screen to load", || {
            (self.eval("!document.querySelector('[data-loading]')") == true).then_some(())
        });
        if self.eval("'axe' in window") == false {
            let axe =
                std::fs::read_to_string(get_repository_root().join("ui/node_modules/axe-core/axe.min.js")).unwrap();
            self.block_on(self.client.execute(&axe, Vec::new())).unwrap();
        }
        let violations = ["dark", "light"].map(|theme| {
            self.eval(&format!("document.documentElement.dataset.theme = '{theme}'"));
            self.save_screenshot(&format!("{name}-{theme}"));
            self.eval(&format!("findViolations('{theme}')"))
        });
        assert_eq!(json!(violations), json!([[], []]), "violations on screen {name} in the [dark, light] themes");
        self
    }

    /// Closes the WebDriver session, which terminates the app.
    pub fn quit(self) {
        self.block_on(self.client.clone().close()).unwrap();
    }

    #[track_caller]
    fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime
            .block_on(async { tokio::time::timeout(STEP_TIMEOUT, future).await })
            .expect("WebDriver did not respond within STEP_TIMEOUT")
    }

    fn try_eval(&self, expression: &str) -> Result<Value, Box<fantoccini::error::CmdError>> {
        self.block_on(self.client.execute(&format!("{PAGE_SCRIPT}\nreturn ({expression});"), Vec::new()))
            .map_err(Box::new)
    }

    /// Locates an element with a function of `page.js` and applies `action`. Retries if the element became stale.
    #[track_caller]
    fn act_on_element<E>(
        &self,
        text: &str,
        locator_function: &str,
        action: impl AsyncFn(Element) -> Result<(), E>,
    ) -> &Self {
        self.poll_until(&format!("{locator_function}({text:?}) to match"), || {
            self.eval(&format!("markTarget({locator_function}({}))", json!(text)));
            self.block_on(async {
                let element = self.client.find(Locator::Css("[data-test-target]")).await.ok()?;
                action(element).await.ok().map(|()| self)
            })
        })
    }

    #[track_caller]
    fn poll_until<T>(&self, description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
        let start_time = Instant::now();
        while start_time.elapsed() < STEP_TIMEOUT {
            if let Some(value) = poll() {
                return value;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        let screenshot_path = self.save_screenshot(&format!(
            "failed-{}",
            std::thread::current().name().unwrap_or_default().replace("::", "-")
        ));
        panic!("timed out waiting for {description}; see {}\n{}", screenshot_path.display(), self.get_page_text());
    }
}
