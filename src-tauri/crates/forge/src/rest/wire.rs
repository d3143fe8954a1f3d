//! The JSON that several of the endpoints return. Both forges write `null` for an empty text or list.

use jiff::Timestamp;
use serde::Deserialize;

use crate::Comment;

#[derive(Deserialize)]
pub(super) struct UserJson {
    pub login: String,
}

/// Returns an empty login for a deleted user.
pub(super) fn get_login(user: Option<UserJson>) -> String {
    user.map(|user| user.login).unwrap_or_default()
}

/// A comment on an issue, or on a line of a pull request.
#[derive(Deserialize)]
pub(super) struct CommentJson {
    pub id: u64,
    pub html_url: Option<String>,
    pub user: Option<UserJson>,
    pub body: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Option<Timestamp>,
}

impl From<CommentJson> for Comment {
    fn from(json: CommentJson) -> Self {
        Self {
            id: json.id.to_string(),
            url: json.html_url.unwrap_or_default(),
            author: get_login(json.user),
            body: json.body.unwrap_or_default(),
            created_at: json.created_at,
            updated_at: json.updated_at.unwrap_or(json.created_at),
        }
    }
}
