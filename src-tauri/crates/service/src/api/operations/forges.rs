//! Forges and their issues. Each operation that uses a token is the user's alone.

use std::path::PathBuf;

use crate::api::types::*;
use crate::forges;

declare_operations! {
    Forges, call;

    ListForges {} -> Vec<ForgeView>
    where Anyone => forges::list_forges(call.open_service()?);

    /// Stores a forge that accepts the token, or replaces the token of a stored one.
    AddForge { forge: NewForge } -> ForgeView
    where User => forges::add_forge(call.open_service()?, &forge);

    TestForge { url: String } -> ForgeView
    where User => forges::test_forge(call.open_service()?, &url);

    RemoveForge { url: String } -> ()
    where User => forges::remove_forge(call.open_service()?, &url);

    /// Lists the open issues of `repository`, or else of a git remote of `project`.
    ListIssues { project: PathBuf, repository: Option<String> } -> IssueChoices
    where User => forges::list_issue_choices(call.open_service()?, &project, repository.as_deref());

    /// Makes the issue at `url` the subject of `draft`.
    ApplyIssue { draft: Draft, url: String } -> Draft
    where User => {
        let mut draft = draft;
        forges::apply_issue_url(call.open_service()?, &mut draft, &url).map(|_| draft)
    };

    /// Creates a run for the issue at `url`, and also returns whether that issue is open. An empty `slug` is derived.
    CreateIssueRun { project: PathBuf, slug: String, lang: Lang, url: String, test_command: Option<String> } -> (Run, bool)
    where User => forges::create_run_from_issue_url(call.open_service()?, &project, &slug, lang, &url, test_command);
}
