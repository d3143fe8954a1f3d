fn main() {
    // Only release builds embed the catalogs. Other builds read them from the repository at run time.
    let embeds_catalogs = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if embeds_catalogs { "../../../locales" } else { "build.rs" });
}
