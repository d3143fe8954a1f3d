//! Collects the comments, reviews and line comments of a pull request.

use jiff::Timestamp;
use serde::Deserialize;

use super::wire::{CommentJson, UserJson, get_login};
use super::{RestForge, format_api_path};
use crate::{Comment, Feedback, FeedbackKind, Forge, ForgeResult, IssueId};

#[derive(Deserialize)]
struct ReviewJson {
    id: u64,
    html_url: Option<String>,
    user: Option<UserJson>,
    body: Option<String>,
    state: String,
    submitted_at: Option<Timestamp>,
    /// Only Gitea has these two.
    dismissed: Option<bool>,
    comments_count: Option<u32>,
}

impl ReviewJson {
    /// Returns `None` for a review that is pending, dismissed or only requested.
    fn get_kind(&self) -> Option<FeedbackKind> {
        match self.state.as_str() {
            _ if self.dismissed == Some(true) => None,
            "APPROVED" => Some(FeedbackKind::Approval),
            "CHANGES_REQUESTED" | "REQUEST_CHANGES" => Some(FeedbackKind::ChangeRequest),
            "COMMENTED" | "COMMENT" => Some(FeedbackKind::Review),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
struct LineCommentJson {
    #[serde(flatten)]
    comment: CommentJson,
    pull_request_review_id: Option<u64>,
    path: Option<String>,
    diff_hunk: Option<String>,
    line: Option<u32>,
    original_line: Option<u32>,
    /// On Gitea these are the line in the new and in the old file, or 0. On GitHub they are offsets in the diff.
    position: Option<u32>,
    original_position: Option<u32>,
}

impl RestForge {
    pub(super) fn collect_feedback(&self, pull_request: &IssueId) -> ForgeResult<Vec<Feedback>> {
        let path = format_api_path(pull_request, "pulls");
        let comments = self.list_comments(pull_request)?.into_iter();
        let mut feedback: Vec<_> = comments.map(|comment| convert_comment(FeedbackKind::Comment, comment)).collect();
        let reviews: Vec<ReviewJson> = self.list_all(&format!("{path}/reviews"))?;
        let mut line_comments: Vec<LineCommentJson> = match self.is_gitea() {
            true => Vec::new(),
            false => self.list_all(&format!("{path}/comments"))?,
        };
        for review in reviews {
            let (Some(kind), Some(created_at)) = (review.get_kind(), review.submitted_at) else {
                line_comments.retain(|comment| comment.pull_request_review_id != Some(review.id));
                continue;
            };
            if review.comments_count > Some(0) {
                line_comments.extend(self.list_all(&format!("{path}/reviews/{}/comments", review.id))?);
            }
            let body = review.body.unwrap_or_default();
            // A review with neither a verdict nor a summary only groups line comments.
            if kind != FeedbackKind::Review || !body.trim().is_empty() {
                let url = review.html_url.unwrap_or_default();
                let author = get_login(review.user);
                let comment =
                    Comment { id: review.id.to_string(), url, author, body, created_at, updated_at: created_at };
                feedback.push(convert_comment(kind, comment));
            }
        }
        feedback.extend(line_comments.into_iter().map(|json| {
            let lines = match self.is_gitea() {
                true => [json.position, json.original_position],
                false => [json.line, json.original_line],
            };
            Feedback {
                path: json.path,
                line: lines.into_iter().flatten().find(|line| *line > 0),
                diff_hunk: json.diff_hunk,
                ..convert_comment(FeedbackKind::LineComment, json.comment.into())
            }
        }));
        feedback.sort_by_key(|item| item.created_at);
        Ok(feedback)
    }
}

fn convert_comment(kind: FeedbackKind, comment: Comment) -> Feedback {
    let Comment { id, url, author, body, created_at, .. } = comment;
    let id = match kind {
        FeedbackKind::Comment => format!("comment-{id}"),
        FeedbackKind::LineComment => format!("line-{id}"),
        FeedbackKind::Review | FeedbackKind::Approval | FeedbackKind::ChangeRequest => format!("review-{id}"),
    };
    Feedback { id, kind, url, author, body, path: None, line: None, diff_hunk: None, created_at }
}
