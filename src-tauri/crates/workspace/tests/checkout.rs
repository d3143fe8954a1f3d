//! A checkout starts as the user's is, works without a setup command, and never changes the user's files.

#![cfg(unix)]

use std::path::Path;

use longrun_git::Repo;
use longrun_host::{Cancel, SandboxPolicy};
use longrun_testkit::{CommandOutput, Scratch};
use longrun_text::Result;
use longrun_workspace::{
    Checkout, CheckoutRequest, MountSupport, Redirection, TemporaryDirectory, WorkspaceError,
    remove_abandoned_directories, remove_directory,
};

const ONE_COMMIT: &str = "echo one >a; git add -A; git commit -qm one";
/// A sparse file above the size of a small entry.
const CREATE_LARGE_FILE: &str = "create_large_file() { dd if=/dev/null of=$1 bs=1048576 seek=70 2>/dev/null; }";

struct Fixture {
    scratch: Scratch,
    checkout: Checkout,
}

fn create_checkout(project: &Path, directory: &Path, mount_support: MountSupport) -> Result<Checkout> {
    Checkout::create(&CheckoutRequest {
        repo: &Repo::discover(project)?,
        directory,
        run_directory: &project.join("longrun/run"),
        commands: &["cat named/rows"],
        hidden_paths: Vec::new(),
        mount_support,
        cancel: &Cancel::default(),
    })
}

impl Fixture {
    fn new(setup_script: &str, mount_support: MountSupport) -> Self {
        let scratch = Scratch::new();
        scratch.run_bash(setup_script);
        let checkout = create_checkout(&scratch.project, &scratch.root.join("workspace"), mount_support).unwrap();
        Self { scratch, checkout }
    }

    /// Calls `test` with a checkout whose paths are rewritten, and with a mounted one where that is possible.
    fn for_each_mode(setup_script: &str, test: impl Fn(&Self)) {
        let mut modes = vec![MountSupport::Unavailable, MountSupport::detect()];
        modes.dedup();
        modes.into_iter().for_each(|mount_support| test(&Self::new(setup_script, mount_support)));
    }

    #[track_caller]
    fn run_in_checkout(&self, script: &str) -> String {
        let redirection = self.checkout.build_redirection();
        let mut command = self.scratch.build_command("bash");
        command.args(["-ec", &redirection.rewrite_paths(script)]).current_dir(&self.checkout.location.root);
        command.envs(redirection.env.clone());
        let policy = redirection.apply_to_policy(&SandboxPolicy::unrestricted(), &Redirection::default());
        policy.apply_mounts(&mut command).unwrap();
        CommandOutput::capture(&mut command).assert_exit_code(0).stdout
    }
}

#[test]
fn repository_state_equals_the_original() {
    let describe = "git status --porcelain -b --ignored; git for-each-ref refs/heads refs/tags refs/remotes
        git diff-files --name-only; git ls-files -v -s; git submodule status; git config -z custom.Sub.key || true";
    let setups = [
        "echo new >new",
        "echo two >a; git add a; echo three >a; touch new .env; echo .env >.git/info/exclude; git tag -am v1 v1
         git config custom.Sub.key $'a \"b\" \\\\ #\\nc'; git update-ref refs/remotes/o/main HEAD
         git symbolic-ref refs/remotes/o/HEAD refs/remotes/o/main",
        "git checkout -q --detach; git update-index --split-index; git gc -q",
        "git init -q ../lib; (cd ../lib; echo l >l; git add l; git commit -qm l); git clone -q ../lib nested
         git -c protocol.file.allow=always submodule add -q ../lib lib; git commit -qm lib; echo edited >lib/l",
        "git branch -q side; mv ../project ../main; git -C ../main worktree add -q $HOME/project side",
    ];
    for (index, setup) in setups.into_iter().enumerate() {
        Fixture::for_each_mode(&format!("{}\n{setup}", if index == 0 { "" } else { ONE_COMMIT }), |fixture| {
            assert_eq!(fixture.run_in_checkout(describe), fixture.scratch.run_bash(describe), "{setup}");
        });
    }
}

#[test]
fn git_commands_change_nothing_of_the_users() {
    let setup = format!(
        "{ONE_COMMIT}; echo wip >a; git stash -q; git init -q nested; git -C nested commit -q --allow-empty -m one
         git remote add origin https://me:token@example.invalid/a@b; git config http.extraHeader token"
    );
    Fixture::for_each_mode(&setup, |fixture| {
        let list_checksums = || fixture.scratch.run_bash("find . -type f -exec cksum {} + | sort");
        let checksums = list_checksums();
        let output = fixture.run_in_checkout(
            "git stash list; git remote get-url origin; ! grep token .git/config; echo two >a; git commit -qam two
             git config user.name Agent; git tag v2; git gc -q; git -C nested commit -q --allow-empty -m two",
        );
        assert_eq!(output, "https://example.invalid/a@b\n");
        assert_eq!(list_checksums(), checksums);
    });
}

#[test]
fn history_survives_garbage_collection_in_the_original() {
    Fixture::for_each_mode(ONE_COMMIT, |fixture| {
        fixture.scratch.run_bash(
            "echo two >a; git commit -qa --amend -m two; git reflog expire --expire=now --all; git gc -q --prune=now",
        );
        assert_eq!(fixture.run_in_checkout("git fsck 2>&1; git show HEAD:a"), "one\n");
    });
}

#[test]
fn modes_and_times_keep_a_build_up_to_date() {
    let setup =
        "printf 'out/b: a\\n\\tcp a out/b\\n' >Makefile; echo out >.gitignore; mkdir out; touch -t 202001010000 a
        touch -t 202101010000 out/b; chmod 600 a; chmod 555 out";
    Fixture::for_each_mode(setup, |fixture| {
        let script = "make -q; ls -ld a out | cut -c1-10; find a -newer out/b";
        assert_eq!(fixture.run_in_checkout(script), "-rw-------\ndr-xr-xr-x\n");
    });
}

#[test]
fn editable_install_and_package_links_use_the_checkout() {
    let setup =
        "printf '.venv\\nnode_modules\\n' >.gitignore; mkdir -p src node_modules/.pnpm/p; echo 'value = 1' >src/app.py
        python3 -m venv --without-pip .venv; echo $PWD/src >$(echo .venv/lib/*/site-packages)/app.pth
        printf '#!%s\\nimport app; print(app.value)\\n' $PWD/.venv/bin/python >.venv/bin/app; chmod +x .venv/bin/app
        echo package >node_modules/.pnpm/p/index; ln -s .pnpm/p node_modules/p; ln -s $PWD/src node_modules/own";
    Fixture::for_each_mode(setup, |fixture| {
        let script = "echo 'value = 2' >src/app.py; .venv/bin/app; cat node_modules/{own/app.py,p/index}";
        assert_eq!(fixture.run_in_checkout(script), "2\nvalue = 2\npackage\n");
        assert_eq!(fixture.scratch.read_file("src/app.py"), "value = 1\n");
    });
}

#[test]
fn write_through_a_symlink_reaches_no_original() {
    let setup = "mkdir ../shared; echo rows | tee a ../shared/b ../c; echo ignored >.gitignore
        ln -s $PWD/a absolute; ln -s ../shared tracked; ln -s ~/c ignored; git add -A; git commit -qm one";
    Fixture::for_each_mode(setup, |fixture| {
        let script = "git status --porcelain; for path in absolute tracked/b ignored; do cat $path; echo new >$path; done; cat a";
        assert_eq!(fixture.run_in_checkout(script), "rows\nrows\nrows\nnew\n");
        assert_eq!(fixture.scratch.run_bash("cat a ../shared/b ../c"), "rows\nrows\nrows\n");
    });
}

#[test]
fn large_ignored_data_is_copied_only_if_it_is_needed() {
    let setup = format!(
        "{CREATE_LARGE_FILE}; printf 'named\\nunused\\n*.db\\n' >.gitignore; mkdir named unused; echo 'open(\"dev.db\")' >app.py
         for path in named/rows unused/rows dev.db other.db; do create_large_file $path; done; echo small >unused/small"
    );
    Fixture::for_each_mode(&setup, |fixture| {
        let Checkout { location, omitted_paths, .. } = &fixture.checkout;
        let is_copied = |path: &str| location.root.join(path).metadata().is_ok_and(|metadata| metadata.len() > 0);
        assert!(is_copied("named/rows") && is_copied("dev.db"));
        if reflink_copy::reflink(fixture.scratch.project.join("app.py"), fixture.scratch.root.join("probe")).is_ok() {
            return assert!(is_copied("unused/rows"));
        }
        assert!(!is_copied("unused/rows") && !is_copied("other.db"));
        if !location.is_mounted {
            return assert_eq!(*omitted_paths, ["other.db", "unused"].map(Path::new));
        }
        let script = "test -s other.db; cat unused/small; echo new >other.db || echo new >unused/small || true";
        assert_eq!(fixture.run_in_checkout(script), "small\n");
        assert_eq!(fixture.scratch.run_bash("cat unused/small; wc -c <other.db"), "small\n73400320\n");
    });
}

#[test]
fn removal_keeps_what_exists_only_in_the_checkout() {
    let setup = format!(
        "printf 'out\\n.env\\nnode_modules\\n' >.gitignore; {ONE_COMMIT}; mkdir out; touch .env out/old
         for name in changed unchanged; do git init -q $name; git -C $name commit -q --allow-empty -m $name; done"
    );
    let Fixture { scratch, checkout } = {
        let fixture = Fixture::new(&setup, MountSupport::detect());
        fixture.run_in_checkout(
            "git -C unchanged status; git -C changed commit -q --allow-empty -m second; echo stashed >a; git stash -q
             mkdir -p node_modules/m; touch node_modules/m/f out/new; chmod 555 node_modules/m out",
        );
        fixture
    };
    assert!(checkout.move_leftovers(Path::new("/absent"), &scratch.home.join("leftovers")).unwrap());
    remove_directory(&checkout.location.directory).unwrap();
    assert!(!scratch.root.join("workspace").exists());
    let script =
        "cd ~/leftovers; ls -A . out; git -C changed log --format=%s; git -C repository.git show stash:a stash^:a";
    let expected = ".:\nchanged\nout\nrepository.git\n\nout:\nnew\nsecond\nchanged\nstashed\none\n";
    assert_eq!(scratch.run_bash(script), expected);
}

#[test]
fn project_that_contains_the_workspace_is_refused() {
    let scratch = Scratch::new();
    let error =
        create_checkout(&scratch.project, &scratch.project.join("data/run"), MountSupport::detect()).err().unwrap();
    assert!(matches!(error.downcast_ref(), Some(WorkspaceError::CannotCopy { .. })));
    assert!(!scratch.project.join("data").exists());
}

#[test]
fn only_an_abandoned_temporary_directory_is_removed() {
    let scratch = Scratch::new();
    let parent = scratch.root.join("copies");
    let live_directory = TemporaryDirectory::create_in(&parent).unwrap();
    let abandoned_file = scratch.write_file(parent.join("abandoned/.lock"), "");
    remove_abandoned_directories(&parent).unwrap();
    assert!(live_directory.path().exists() && !abandoned_file.exists());
    drop(live_directory);
    assert_eq!(parent.read_dir().unwrap().count(), 0);
}
