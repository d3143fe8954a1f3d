//! [`RestForge`], the client for GitHub and for Gitea. Gitea's API copies GitHub's, so only the differences branch.

mod ci;
mod code_host;
mod feedback;
mod issues;
mod paging;
mod permissions;
mod template;
mod wire;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::transport::{ApiRequest, Transport};
use crate::{ForgeKind, ForgeResult, IssueId};

pub(crate) struct RestForge {
    transport: Transport,
}

impl RestForge {
    pub(crate) fn new(transport: Transport) -> Self {
        Self { transport }
    }

    fn is_gitea(&self) -> bool {
        self.transport.address.kind == ForgeKind::Gitea
    }

    fn get_json<T: DeserializeOwned>(&self, path: &str) -> ForgeResult<T> {
        self.transport.parse_body(&self.transport.send(ApiRequest::new("GET", path, None))?)
    }

    fn send_json<T: DeserializeOwned>(&self, method: &str, path: &str, body: &Value) -> ForgeResult<T> {
        self.transport.parse_body(&self.transport.send(ApiRequest::new(method, path, Some(body)))?)
    }

    /// Builds the URL of a page from the stored address, which a server behind a proxy does not know.
    fn format_web_url(&self, id: &IssueId, collection: &str) -> String {
        format!("{}/{}/{collection}/{}", self.transport.address.url, id.repository, id.number)
    }
}

/// Returns the API path of `id` in `collection`, which is `issues` or `pulls`.
fn format_api_path(id: &IssueId, collection: &str) -> String {
    format!("/repos/{}/{collection}/{}", id.repository, id.number)
}

/// Percent-encodes one segment of a path, or one value of a query.
fn encode_component(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
