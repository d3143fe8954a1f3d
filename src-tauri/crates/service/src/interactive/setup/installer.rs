//! Previews and applies a [`SetupRequest`], and reports what is installed.

use std::path::{Path, PathBuf};

use longrun_host::{Dirs, Lock, fs};
use longrun_model::AgentId;
use longrun_text::{AtPath, Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::component::Component;
use super::config_file::{is_read_only, read_exact_text, strip_byte_order_mark};
use super::error::SetupError;
use super::originals::{FileBackup, OriginalStore};
use super::retention::protect_existing_logs;
use super::target::{Target, list_targets};
use super::toml;

#[derive(Debug, Clone, Default, Serialize, Deserialize, specta::Type)]
pub struct SetupRequest {
    pub undo: bool,
    /// Also registers `longrun mcp`. An undo always removes it.
    pub mcp: bool,
    /// Restricts the request to one agent's files.
    pub only: Option<AgentId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, specta::Type)]
pub struct SetupPlan {
    pub changes: Vec<SetupChange>,
    /// Changes to read-only files, which the user must make.
    pub manual_changes: Vec<SetupChange>,
    /// Files that were skipped, and steps that the user must perform.
    pub notes: Vec<Message>,
}

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct SetupChange {
    pub path: PathBuf,
    pub purposes: Vec<Message>,
    pub diff: String,
}

/// Which components are installed for one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SetupStatus {
    pub agent: AgentId,
    pub hooks: bool,
    pub mcp: bool,
}

/// In each text field, `None` means that the file does not exist.
struct FileEdit {
    target: Target,
    current_text: Option<String>,
    new_text: Option<String>,
    /// The text that an undo should leave.
    original_text: Option<String>,
    /// The components whose text differs between `current_text` and `new_text`.
    changed_components: Vec<Component>,
    is_read_only: bool,
    notes: Vec<Message>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
    Add,
    Remove,
    Retain,
}

/// Returns the changes that [`apply_setup`] would make. `program` is the `longrun` executable that the agents call.
pub fn preview_setup(dirs: &Dirs, program: &Path, request: &SetupRequest) -> Result<SetupPlan> {
    Ok(build_plan(&compute_edits(dirs, program, request, &OriginalStore::load(dirs)?)?))
}

/// Makes all changes to writable files or, if one write fails, none.
pub fn apply_setup(dirs: &Dirs, program: &Path, request: &SetupRequest) -> Result<SetupPlan> {
    fs::create_private_directory(&dirs.data)?;
    let _lock = Lock::acquire(&dirs.data.join("setup.lock"))?;
    let originals = OriginalStore::load(dirs)?;
    let edits = compute_edits(dirs, program, request, &originals)?;
    let writable_edits: Vec<_> = edits.iter().filter(|edit| edit.has_changes() && !edit.is_read_only).collect();
    let mut updated_originals = originals.clone();
    for (index, edit) in writable_edits.iter().enumerate() {
        if let Err(error) = edit.apply(request, &mut updated_originals) {
            for edit in writable_edits[..=index].iter().rev() {
                edit.roll_back()?;
            }
            originals.save()?;
            return Err(SetupError::WriteFailed { cause: error.message }.into());
        }
    }
    Ok(build_plan(&edits))
}

/// A component in a file that cannot be parsed is reported as not installed.
pub fn get_setup_status(dirs: &Dirs) -> Vec<SetupStatus> {
    let get_status = |agent| {
        let targets = list_targets(dirs, Some(agent));
        let is_installed = |component| {
            targets.iter().filter(|target| target.components.contains(&component)).any(|target| {
                let result = is_component_installed(target, component);
                result.inspect_err(|error| tracing::warn!(%error, "reading the setup status failed")).unwrap_or(false)
            })
        };
        let mcp = is_installed(Component::JsonMcpServer) || is_installed(Component::TomlMcpServer);
        SetupStatus { agent, hooks: is_installed(Component::Hooks(agent)) || is_installed(Component::TomlHooks), mcp }
    };
    AgentId::NATIVE.map(get_status).into()
}

fn is_component_installed(target: &Target, component: Component) -> Result<bool> {
    let Some(text) = read_exact_text(&target.path)? else { return Ok(false) };
    let single_component = Target { path: target.path.clone(), components: vec![component] };
    Ok(single_component.transform_text(&text, |component, text| component.remove_from(text, None))? != text)
}

fn compute_edits(
    dirs: &Dirs,
    program: &Path,
    request: &SetupRequest,
    originals: &OriginalStore,
) -> Result<Vec<FileEdit>> {
    let mut targets = list_targets(dirs, request.only);
    targets.retain(|target| request.mcp || request.undo || target.components != [Component::JsonMcpServer]);
    let uses_toml_hooks = !request.undo && has_user_toml_hooks(&targets)?;
    // Codex warns at every start if it finds hooks in both `hooks.json` and `config.toml`.
    let get_intent = |component| match component {
        _ if request.undo => Intent::Remove,
        Component::Hooks(AgentId::Codex) if uses_toml_hooks => Intent::Remove,
        Component::TomlHooks if !uses_toml_hooks => Intent::Remove,
        Component::TomlMcpServer if !request.mcp => Intent::Retain,
        _ => Intent::Add,
    };
    targets.into_iter().map(|target| compute_edit(dirs, program, target, &get_intent, originals)).collect()
}

fn has_user_toml_hooks(targets: &[Target]) -> Result<bool> {
    let Some(target) = targets.iter().find(|target| target.components.contains(&Component::TomlHooks)) else {
        return Ok(false);
    };
    let text = read_exact_text(&target.path)?.unwrap_or_default();
    let result = toml::has_user_hooks(strip_byte_order_mark(&text));
    Ok(result.map_err(|source| SetupError::InvalidConfig { path: target.path.clone(), source })?)
}

fn compute_edit(
    dirs: &Dirs,
    program: &Path,
    target: Target,
    get_intent: &dyn Fn(Component) -> Intent,
    originals: &OriginalStore,
) -> Result<FileEdit> {
    let current_text = read_exact_text(&target.path)?;
    let text = current_text.as_deref().unwrap_or("");
    let body = strip_byte_order_mark(text);
    let original_text = originals.compute_original_text(&target, current_text.as_deref())?;
    let has_intent = |intent| target.components.iter().any(|component| get_intent(*component) == intent);
    let original_body = original_text.as_deref().map(strip_byte_order_mark).unwrap_or("");
    let transform = |component: Component, text: &str| match get_intent(component) {
        Intent::Add => component.add_to(text, program),
        Intent::Remove => component.remove_from(text, Some(original_body)),
        Intent::Retain => Ok(text.to_owned()),
    };
    let mut notes = Vec::new();
    let new_text = if !has_intent(Intent::Add) && !has_intent(Intent::Retain) {
        let (new_text, note) = protect_existing_logs(dirs, &target, current_text.as_deref(), original_text.clone())?;
        notes.extend(note);
        new_text
    } else if target.is_command_file() && original_text.is_some() {
        notes.push(msg!("setup-note-own-command", path = &target.path));
        original_text.clone()
    } else {
        let new_text = target.transform_text(text, transform)?;
        if target.components.iter().any(|component| component.are_hooks_disabled(body)) {
            notes.push(msg!("setup-note-hooks-disabled", path = &target.path));
        }
        Some(new_text).filter(|new_text| current_text.is_some() || !new_text.is_empty())
    };
    let is_changed = |component: &Component| !transform(*component, body).is_ok_and(|new_body| new_body == body);
    let changed_components: Vec<_> = target.components.iter().copied().filter(is_changed).collect();
    let is_codex_hook =
        |component: &Component| matches!(component, Component::Hooks(AgentId::Codex) | Component::TomlHooks);
    if changed_components.iter().any(|component| is_codex_hook(component) && get_intent(*component) == Intent::Add) {
        notes.push(msg!("setup-note-trust"));
    }
    let is_read_only = current_text != new_text && is_read_only(&target.path);
    if is_read_only {
        notes.insert(0, msg!("setup-note-read-only", path = &target.path));
    }
    Ok(FileEdit { target, current_text, new_text, original_text, changed_components, is_read_only, notes })
}

fn build_plan(edits: &[FileEdit]) -> SetupPlan {
    let describe_changes = |is_read_only| {
        let changed_edits = edits.iter().filter(|edit| edit.has_changes() && edit.is_read_only == is_read_only);
        changed_edits.map(FileEdit::describe_change).collect()
    };
    SetupPlan {
        changes: describe_changes(false),
        manual_changes: describe_changes(true),
        notes: edits.iter().flat_map(|edit| edit.notes.clone()).collect(),
    }
}

impl FileEdit {
    fn has_changes(&self) -> bool {
        self.current_text != self.new_text
    }

    fn describe_change(&self) -> SetupChange {
        let current_text = strip_byte_order_mark(self.current_text.as_deref().unwrap_or(""));
        let new_text = strip_byte_order_mark(self.new_text.as_deref().unwrap_or(""));
        SetupChange {
            path: self.target.path.clone(),
            purposes: self.changed_components.iter().map(|component| component.describe_purpose()).collect(),
            diff: similar::TextDiff::from_lines(current_text, new_text).unified_diff().context_radius(2).to_string(),
        }
    }

    /// In both orders, the backup exists for as long as the file has Longrun's components.
    fn apply(&self, request: &SetupRequest, originals: &mut OriginalStore) -> Result<()> {
        if request.undo {
            self.write_file(self.new_text.as_deref())?;
            return originals.remove_backup(&self.target.path);
        }
        let backup = FileBackup { original: self.original_text.clone(), written: self.new_text.clone() };
        originals.insert_backup(&self.target.path, backup)?;
        self.write_file(self.new_text.as_deref())
    }

    /// Restores `current_text`, unless the file was not written or another program has changed it since.
    fn roll_back(&self) -> Result<()> {
        let is_written = read_exact_text(&self.target.path)? == self.new_text;
        if is_written { self.write_file(self.current_text.as_deref()) } else { Ok(()) }
    }

    /// Deletes the file if `text` is `None`.
    fn write_file(&self, text: Option<&str>) -> Result<()> {
        let path = &self.target.path;
        if let Some(text) = text {
            return fs::write(path, text);
        }
        std::fs::remove_file(path).at(path)?;
        if self.target.is_command_file() {
            // Removes up to two parent directories. The expected error is that one of them is not empty.
            let _ = path.ancestors().skip(1).take(2).try_for_each(std::fs::remove_dir);
        }
        Ok(())
    }
}
