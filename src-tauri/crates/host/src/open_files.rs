//! Detects whether any process has a file open.

use std::path::Path;

/// The files that the user's processes had open at [`OpenFiles::scan`]. On Windows each file is queried instead.
pub struct OpenFiles(#[cfg(unix)] std::collections::HashSet<std::path::PathBuf>);

#[cfg(unix)]
impl OpenFiles {
    #[cfg(target_os = "linux")]
    pub fn scan() -> Self {
        let list_entries =
            |directory| std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        let descriptors =
            list_entries(Path::new("/proc").to_owned()).flat_map(|process| list_entries(process.join("fd")));
        Self(descriptors.flat_map(std::fs::read_link).collect())
    }

    #[cfg(not(target_os = "linux"))]
    pub fn scan() -> Self {
        let output = crate::process::create_command("/usr/sbin/lsof").args(["-n", "-P", "-Fn"]).output();
        let stdout = output.map(|output| output.stdout).unwrap_or_default();
        Self(
            String::from_utf8_lossy(&stdout)
                .lines()
                .filter_map(|line| line.strip_prefix('n'))
                .map(Into::into)
                .collect(),
        )
    }

    pub fn contains(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.0.contains(&file))
    }
}

#[cfg(windows)]
impl OpenFiles {
    pub fn scan() -> Self {
        Self()
    }

    /// Both agents open their logs with `FILE_SHARE_DELETE`, so deleting an open log would not fail.
    pub fn contains(&self, file: &Path) -> bool {
        use std::os::windows::fs::OpenOptionsExt;
        let exclusive_open = std::fs::File::options().read(true).share_mode(0).open(file);
        let sharing_violation = windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION as i32;
        exclusive_open.is_err_and(|error| error.raw_os_error() == Some(sharing_violation))
    }
}
