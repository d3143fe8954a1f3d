//! Serves the built UI. A release build embeds it uncompressed, for a faster launch. Other builds read `ui/dist` at run
//! time, so a UI change needs no Rust build.

use std::borrow::Cow;

use tauri::Wry;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};

#[derive(rust_embed::Embed)]
#[folder = "../ui/dist"]
#[cfg_attr(debug_assertions, allow_missing = true)]
pub struct UiAssets;

impl tauri::Assets<Wry> for UiAssets {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        Self::get(key.as_ref().trim_start_matches('/')).map(|file| file.data)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(Self::iter().filter_map(|path| Self::get(&path).map(|file| (path, file.data))))
    }

    /// Empty, because the UI has no inline script or style.
    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
