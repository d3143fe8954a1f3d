//! Splits and classifies paths by name. Paths are relative to the project and use `/`. This module performs no I/O.

const TEST_DIRECTORIES: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "spec",
    "specs",
    "e2e",
    "testes",
    "pruebas",
    "testdata",
    "__snapshots__",
    "__mocks__",
    "acceptance",
    "integration_tests",
];
/// Directories that hold only what tests read, wherever they are.
const FIXTURE_DIRECTORIES: &[&str] = &[
    "fixtures",
    "fixture",
    "__fixtures__",
    "test-fixtures",
    "test_fixtures",
    "testFixtures",
    "test-data",
    "test_data",
    "testcases",
    "test-cases",
    "test_cases",
    "golden",
    "test-d",
    "tap-snapshots",
    "unittests",
    "__test__",
    "testutil",
    "testutils",
    "test_utils",
    "test-utils",
    "testhelpers",
];
const TEST_EXTENSIONS: &[&str] = &["snap", "snapshot", "ambr", "golden", "bats"];
const BUILD_DIRECTORIES: &[&str] = &[
    "dist",
    "build",
    "out",
    "output",
    "bin",
    "obj",
    "target",
    "_build",
    "_site",
    "public",
    "gen",
    "generated",
    ".next",
    ".nuxt",
    ".output",
    ".svelte-kit",
];
const CACHE_DIRECTORIES: &[&str] = &[
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".nyc_output",
    ".vite",
    ".vitest",
    ".turbo",
    ".parcel-cache",
    ".gradle",
    "htmlcov",
];
const CODE_EXTENSIONS: &[&str] = &[
    "py", "pyi", "pyx", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "rs", "go", "sh", "bash", "rb", "java",
    "kt", "cs", "c", "cc", "cpp", "h", "php", "pl", "lua", "bats",
];
/// The endings of a test file's stem, as in `calc.test.js`.
pub const TEST_STEM_SUFFIXES: [&str; 5] = ["_test", "-test", ".test", ".spec", "_spec"];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn file_stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Returns the directory that contains `path`. The project directory is the empty string.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Yields `path` and each of its parents, ending with the project directory.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Joins two paths, resolving `.` and `..`. A result outside the project starts with `..`.
pub fn join(directory: &str, path: &str) -> String {
    let mut components = Vec::new();
    for component in directory.split('/').chain(path.split('/')) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|last| *last != "..") => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components.join("/")
}

/// Returns `path` relative to `directory`, or `path` itself if it does not start with `directory`.
pub fn strip_directory<'a>(path: &'a str, directory: &str) -> &'a str {
    path.strip_prefix(directory).unwrap_or(path).trim_start_matches('/')
}

/// Counts the leading `..` components.
pub fn count_parent_components(path: &str) -> usize {
    path.split('/').take_while(|component| *component == "..").count()
}

fn has_directory_named(path: &str, names: &[&str]) -> bool {
    parent(path).split('/').any(|name| names.contains(&name))
}

pub fn is_code(path: &str) -> bool {
    CODE_EXTENSIONS.contains(&extension(path))
}

pub fn is_test_directory_name(name: &str) -> bool {
    TEST_DIRECTORIES.contains(&name)
}

/// Returns the outermost test directory that contains `path`.
pub fn find_test_directory(path: &str) -> Option<&str> {
    ancestors(parent(path)).filter(|directory| is_test_directory_name(file_name(directory))).last()
}

/// Returns whether a test runner would collect the file because of its name.
pub fn has_test_name(path: &str) -> bool {
    let stem = file_stem(path);
    match extension(path) {
        "go" => stem.ends_with("_test"),
        "rs" => false,
        "bats" => true,
        "php" if stem.ends_with("Test") => true,
        "java" | "kt" | "cs" => stem.ends_with("Test") || stem.ends_with("Tests"),
        _ => {
            is_code(path)
                && (matches!(stem, "test" | "tests")
                    || ["test_", "test-"].iter().any(|prefix| stem.starts_with(prefix))
                    || TEST_STEM_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix)))
        }
    }
}

/// Returns whether `path` is a test file, a test helper or a fixture.
pub fn is_test(path: &str) -> bool {
    has_test_name(path) || find_test_directory(path).is_some()
}

/// Returns whether `path` belongs to the tests and not to the source, which includes fixtures and snapshots outside
/// the test directories.
pub fn is_test_asset(path: &str) -> bool {
    let is_dotnet_test_project = |name: &str| name.ends_with(".Tests") || name.ends_with(".Test") || name == "Tests";
    // A Java package can be called `spec` or `test`.
    !is_vendored(path)
        && !path.contains("src/main/")
        && (is_test(path)
            || file_name(path) == "conftest.py"
            || file_stem(path).ends_with(".test-d")
            || TEST_EXTENSIONS.contains(&extension(path))
            || has_directory_named(path, FIXTURE_DIRECTORIES) && (!is_code(path) || !path.starts_with("src/"))
            || parent(path).split('/').any(is_dotnet_test_project))
}

/// Returns whether `path` declares dependencies or what to build, which tests need as much as the source does.
pub fn is_build_manifest(path: &str) -> bool {
    const NAMES: &[&str] = &[
        "Cargo.toml",
        "go.mod",
        "go.sum",
        "package.json",
        "package-lock.json",
        "pnpm-lock.yaml",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "CMakeLists.txt",
        "meson.build",
        "Gemfile",
        "composer.json",
    ];
    NAMES.contains(&file_name(path)) || extension(path) == "lock"
}

/// Returns whether `path` is test code, or a Rust file, which can have inline tests.
pub fn may_contain_tests(path: &str) -> bool {
    is_code(path) && is_test(path) || path.ends_with(".rs")
}

pub fn is_cache_directory_name(name: &str) -> bool {
    CACHE_DIRECTORIES.contains(&name)
}

/// Returns whether `path` is bytecode or a tool's cache, which a clean copy must regenerate.
pub fn is_compiled_cache(path: &str) -> bool {
    matches!(extension(path), "pyc" | "pyo" | "tsbuildinfo" | "eslintcache")
        || has_directory_named(path, CACHE_DIRECTORIES)
}

/// Returns whether `path` is a by-product of an editor, a file manager or a tool, whether or not git ignores it.
pub fn is_tool_artifact(path: &str) -> bool {
    matches!(file_name(path), ".DS_Store" | "Thumbs.db" | ".coverage")
        || extension(path) == "swp"
        || has_directory_named(path, &[".cache", "_cache", ".tmp"]) && !is_code(path)
}

/// Returns the outermost build output directory that contains `path`.
pub fn find_build_directory(path: &str) -> Option<&str> {
    ancestors(parent(path)).filter(|directory| BUILD_DIRECTORIES.contains(&file_name(directory))).last()
}

/// Returns whether `path` is third-party code stored in the project.
pub fn is_vendored(path: &str) -> bool {
    has_directory_named(path, &["vendor", "third_party", "site-packages", "node_modules"])
}

/// Returns whether a check or a build is likely to have written `path`.
pub fn is_temporary_output(path: &str) -> bool {
    parent(path).contains("cache")
        || has_directory_named(path, &["tmp", "temp", "logs", "coverage"])
        || find_build_directory(path).is_some()
        || matches!(extension(path), "log" | "tmp" | "cache")
        || file_name(path).contains("cache.")
}

/// Returns whether `path` is state that a check keeps between executions, as opposed to its expected output.
pub fn is_check_cache(path: &str) -> bool {
    let is_cache_name = |name: &str| name.contains("cache") || matches!(name, "tmp" | "temp" | "logs");
    let name = file_name(path);
    parent(path).split('/').any(|directory| is_cache_name(directory) || directory.starts_with('.') && directory != "..")
        || !is_code(path)
            && (is_cache_name(name)
                || name.starts_with('.')
                || name.starts_with("last")
                || matches!(extension(path), "log" | "tmp"))
}
