fn main() {
    // Only release builds embed the UI; the others read it from the checkout as they run.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../ui/dist");
    }
    tauri_build::build();
}
