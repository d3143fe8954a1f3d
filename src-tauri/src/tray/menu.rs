//! Renders a [`TrayModel`] with the system's tray and menu API.

use tauri::image::Image;
use tauri::menu::{IsMenuItem, Menu, MenuItem, PredefinedMenuItem, Submenu};
use tauri::tray::TrayIcon;
use tauri::{AppHandle, Result, Wry};

use super::model::{IconState, MenuEntry, TrayModel};

pub fn load_icon(icon_state: IconState) -> Result<Image<'static>> {
    Image::from_bytes(match icon_state {
        IconState::Idle => include_bytes!("../../../icons/tray-idle.png"),
        IconState::Working => include_bytes!("../../../icons/tray-working.png"),
        IconState::NeedsAttention => include_bytes!("../../../icons/tray-attention.png"),
    })
}

pub fn render_model(tray: &TrayIcon, menu: &Menu<Wry>, model: &TrayModel, has_icon_changed: bool) -> Result<()> {
    if has_icon_changed {
        tray.set_icon(Some(load_icon(model.icon_state)?))?;
    }
    tray.set_tooltip(Some(format!("Longrun: {}", model.summary)))?;
    let items = build_items(tray.app_handle(), &model.entries)?;
    while menu.remove_at(0)?.is_some() {}
    items.iter().try_for_each(|item| menu.append(item.as_ref()))
}

fn build_items(app: &AppHandle, entries: &[MenuEntry]) -> Result<Vec<Box<dyn IsMenuItem<Wry>>>> {
    entries.iter().map(|entry| build_item(app, entry)).collect()
}

fn build_item(app: &AppHandle, entry: &MenuEntry) -> Result<Box<dyn IsMenuItem<Wry>>> {
    // An unescaped `&` marks a mnemonic and is not displayed, which would misrepresent a shell command.
    let escape_label = |text: &str| text.replace('&', "&&");
    Ok(match entry {
        MenuEntry::Text(text) => Box::new(MenuItem::new(app, escape_label(text), false, None::<&str>)?),
        MenuEntry::Item(text, action) => {
            Box::new(MenuItem::with_id(app, serde_json::to_string(action)?, escape_label(text), true, None::<&str>)?)
        }
        MenuEntry::Separator => Box::new(PredefinedMenuItem::separator(app)?),
        MenuEntry::Submenu(text, entries) => {
            let submenu = Submenu::new(app, escape_label(text), true)?;
            build_items(app, entries)?.iter().try_for_each(|item| submenu.append(item.as_ref()))?;
            Box::new(submenu)
        }
    })
}
