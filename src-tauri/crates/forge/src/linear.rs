//! [`Linear`], the client for Linear's GraphQL API. A team corresponds to a repository.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::transport::{ApiRequest, MAX_PAGE_COUNT, Transport, ignore_not_found};
use crate::{
    CodeHost, Comment, Forge, ForgeAddress, ForgeError, ForgeResult, Issue, IssueFilter, IssueId, IssueListing,
    PollCursor, Priority, RepositoryId,
};

const ISSUE_FIELDS: &str = "identifier url title description priority createdAt updatedAt archivedAt \
    creator { displayName } state { type } labels(first: 50) { nodes { name } }";
const COMMENT_FIELDS: &str = "id url body createdAt updatedAt user { displayName }";
const PAGE_FIELDS: &str = "pageInfo { hasNextPage endCursor }";
const CLOSED_STATE_TYPES: [&str; 3] = ["completed", "canceled", "duplicate"];

pub(crate) struct Linear {
    transport: Transport,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IssueJson {
    identifier: String,
    url: String,
    title: String,
    description: Option<String>,
    priority: f64,
    created_at: Timestamp,
    updated_at: Timestamp,
    archived_at: Option<Timestamp>,
    creator: Option<UserJson>,
    state: StateJson,
    labels: ConnectionJson<LabelJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentJson {
    id: String,
    url: String,
    body: String,
    created_at: Timestamp,
    updated_at: Timestamp,
    user: Option<UserJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UserJson {
    /// Unique in the workspace.
    display_name: String,
}

#[derive(Deserialize)]
struct StateJson {
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct LabelJson {
    name: String,
}

#[derive(Deserialize)]
struct RelationJson {
    #[serde(rename = "type")]
    kind: String,
    issue: IssueJson,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConnectionJson<T> {
    nodes: Vec<T>,
    page_info: Option<PageInfoJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfoJson {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl From<CommentJson> for Comment {
    fn from(json: CommentJson) -> Self {
        let CommentJson { id, url, body, created_at, updated_at, user } = json;
        Self { id, url, author: user.map(|user| user.display_name).unwrap_or_default(), body, created_at, updated_at }
    }
}

impl Linear {
    pub(crate) fn new(transport: Transport) -> Self {
        Self { transport }
    }

    /// Returns the part of the response's `data` at the JSON pointer `pointer`. Every value is passed in `variables`.
    fn send_query<T: DeserializeOwned>(&self, query: &str, variables: &Value, pointer: &str) -> ForgeResult<T> {
        let request_body = json!({ "query": query, "variables": variables });
        let response = self.transport.send_unchecked(ApiRequest::new("POST", "", Some(&request_body)))?;
        let resource = variables["id"].as_str().unwrap_or(pointer);
        let mut body = response.parse_json();
        // An error can accompany partial data, which would pass for a complete listing.
        if response.status < 500 && body["errors"][0].is_object() {
            return Err(self.convert_error(&body["errors"][0], response.status, resource));
        }
        if response.status != 200 {
            return Err(self.transport.convert_status(&response, resource));
        }
        let data = body.pointer_mut(&format!("/data/{pointer}")).map(Value::take).unwrap_or_default();
        serde_json::from_value(data).map_err(|error| self.transport.create_response_error(error))
    }

    fn convert_error(&self, error: &Value, status: u16, resource: &str) -> ForgeError {
        let host = self.transport.get_host();
        let resource = resource.to_owned();
        let detail = self.transport.format_detail(error["message"].as_str().unwrap_or_default());
        match error["extensions"]["code"].as_str().unwrap_or_default() {
            code if code == "AUTHENTICATION_ERROR" || status == 401 => ForgeError::Unauthorized { host },
            "FORBIDDEN" => ForgeError::Forbidden { host, resource, detail },
            _ if detail.starts_with("Entity not found") => ForgeError::NotFound { host, resource },
            "INTERNAL_SERVER_ERROR" | "INTERNAL_ERROR" => ForgeError::Unreachable { host, cause: detail },
            _ => ForgeError::Rejected { host, status, detail },
        }
    }

    /// Follows the connection at `pointer` through the variable `after`. Also returns the server's time at the first page.
    fn list_nodes<T: DeserializeOwned>(
        &self,
        query: &str,
        mut variables: Value,
        pointer: &str,
        max_count: Option<usize>,
    ) -> ForgeResult<(Vec<T>, Timestamp)> {
        let mut nodes = Vec::new();
        let mut start_time = None;
        for _ in 0..MAX_PAGE_COUNT {
            let page: ConnectionJson<T> = self.send_query(query, &variables, pointer)?;
            let start_time = *start_time.get_or_insert_with(|| self.transport.get_server_time());
            nodes.extend(page.nodes);
            let is_enough = max_count.is_some_and(|max_count| nodes.len() >= max_count);
            let Some(page_info) = page.page_info.filter(|info| info.has_next_page && !is_enough) else {
                return Ok((nodes, start_time));
            };
            let cursor = page_info.end_cursor.filter(|cursor| variables["after"] != *cursor);
            variables["after"] = cursor.ok_or_else(|| self.transport.create_response_error("no next cursor"))?.into();
        }
        Err(self.transport.create_response_error(format_args!("{pointer} has more than {MAX_PAGE_COUNT} pages")))
    }

    fn list_issues(&self, variables: Value, max_count: Option<usize>) -> ForgeResult<(Vec<Issue>, Timestamp)> {
        let query = format!(
            "query Issues($filter: IssueFilter, $includeArchived: Boolean, $after: String) {{ issues(filter: $filter, \
             includeArchived: $includeArchived, first: 50, after: $after) {{ nodes {{ {ISSUE_FIELDS} }} {PAGE_FIELDS} }} }}"
        );
        let (nodes, server_time) = self.list_nodes(&query, variables, "issues", max_count)?;
        Ok((nodes.into_iter().map(|json| self.convert_issue(json)).collect::<ForgeResult<_>>()?, server_time))
    }

    /// Lists a connection of `issue`, whose nodes have `fields`.
    fn list_issue_nodes<T: DeserializeOwned>(&self, issue: &IssueId, name: &str, fields: &str) -> ForgeResult<Vec<T>> {
        let query = format!(
            "query IssueConnection($id: String!, $after: String) {{ issue(id: $id) {{ \
             {name}(first: 50, after: $after) {{ nodes {{ {fields} }} {PAGE_FIELDS} }} }} }}"
        );
        Ok(self.list_nodes(&query, json!({ "id": issue.to_string() }), &format!("issue/{name}"), None)?.0)
    }

    fn convert_issue(&self, json: IssueJson) -> ForgeResult<Issue> {
        let id = IssueId::from_identifier(&json.identifier).zip(url::Url::parse(&json.url).ok());
        let (id, url) =
            id.ok_or_else(|| self.transport.create_response_error("invalid identifier or URL of an issue"))?;
        Ok(Issue {
            id,
            url: self.transport.address.get_origin() + url.path(),
            title: json.title,
            body: json.description.unwrap_or_default(),
            author: json.creator.map(|user| user.display_name).unwrap_or_default(),
            is_open: json.archived_at.is_none() && !CLOSED_STATE_TYPES.contains(&json.state.kind.as_str()),
            labels: json.labels.nodes.into_iter().map(|label| label.name).collect(),
            priority: match json.priority as u8 {
                1 => Priority::Urgent,
                2 => Priority::High,
                3 => Priority::Medium,
                4 => Priority::Low,
                _ => Priority::Unspecified,
            },
            created_at: json.created_at,
            updated_at: json.updated_at,
        })
    }
}

impl Forge for Linear {
    fn get_address(&self) -> &ForgeAddress {
        &self.transport.address
    }

    fn get_server_time(&self) -> Timestamp {
        self.transport.get_server_time()
    }

    fn get_current_user(&self) -> ForgeResult<String> {
        let query = "query Viewer { viewer { displayName } }";
        self.transport.get_or_fetch_login(|| Ok(self.send_query::<UserJson>(query, &json!({}), "viewer")?.display_name))
    }

    fn has_write_access(&self, _: &RepositoryId, login: &str) -> ForgeResult<bool> {
        let query =
            "query Users($name: String!) { users(filter: { displayName: { eq: $name } }) { nodes { active guest } } }";
        let users: Vec<Value> = self.send_query(query, &json!({ "name": login }), "users/nodes")?;
        Ok(users.iter().any(|user| user["active"] == true && user["guest"] == false))
    }

    fn list_open_issues(&self, team: &RepositoryId, filter: IssueFilter) -> ForgeResult<IssueListing> {
        let mut issue_filter =
            json!({ "team": { "key": { "eq": team } }, "state": { "type": { "nin": CLOSED_STATE_TYPES } } });
        if let Some(label) = filter.label {
            issue_filter["labels"] = json!({ "some": { "name": { "eqIgnoreCase": label } } });
        }
        let (issues, server_time) = self.list_issues(json!({ "filter": issue_filter }), filter.max_count)?;
        if issues.is_empty() {
            // A mistyped key must not pass for an empty backlog.
            let query = "query Teams($key: String!) { teams(filter: { key: { eq: $key } }) { nodes { key } } }";
            if self.send_query::<Vec<Value>>(query, &json!({ "key": team }), "teams/nodes")?.is_empty() {
                return Err(ForgeError::NotFound { host: self.transport.get_host(), resource: team.to_string() });
            }
        }
        Ok(IssueListing::from_open_issues(issues, filter, server_time))
    }

    fn list_changed_issues(&self, team: &RepositoryId, cursor: PollCursor) -> ForgeResult<IssueListing> {
        let filter = json!({ "team": { "key": { "eq": team } }, "updatedAt": { "gte": cursor } });
        let (issues, server_time) = self.list_issues(json!({ "filter": filter, "includeArchived": true }), None)?;
        Ok(IssueListing::new(issues, server_time))
    }

    fn get_issue(&self, issue: &IssueId) -> ForgeResult<Issue> {
        let query = format!("query Issue($id: String!) {{ issue(id: $id) {{ {ISSUE_FIELDS} }} }}");
        self.convert_issue(self.send_query(&query, &json!({ "id": issue.to_string() }), "issue")?)
    }

    fn list_blockers(&self, issue: &IssueId) -> ForgeResult<Vec<IssueId>> {
        let fields = format!("type issue {{ {ISSUE_FIELDS} }}");
        let mut blockers = Vec::new();
        for relation in self.list_issue_nodes::<RelationJson>(issue, "inverseRelations", &fields)? {
            let other_issue = self.convert_issue(relation.issue)?;
            blockers.extend((relation.kind == "blocks" && other_issue.is_open).then_some(other_issue.id));
        }
        Ok(blockers)
    }

    fn list_comments(&self, issue: &IssueId) -> ForgeResult<Vec<Comment>> {
        let mut comments: Vec<CommentJson> = self.list_issue_nodes(issue, "comments", COMMENT_FIELDS)?;
        comments.sort_by(|left, right| (left.created_at, &left.id).cmp(&(right.created_at, &right.id)));
        Ok(comments.into_iter().map(Comment::from).collect())
    }

    fn create_comment(&self, issue: &IssueId, body: &str) -> ForgeResult<Comment> {
        let query = format!(
            "mutation CreateComment($id: String!, $body: String!) {{ \
             commentCreate(input: {{ issueId: $id, body: $body }}) {{ comment {{ {COMMENT_FIELDS} }} }} }}"
        );
        let variables = json!({ "id": issue.to_string(), "body": body });
        self.send_query::<CommentJson>(&query, &variables, "commentCreate/comment").map(Comment::from)
    }

    fn update_comment(&self, _: &IssueId, comment_id: &str, body: &str) -> ForgeResult<Comment> {
        let query = format!(
            "mutation UpdateComment($id: String!, $body: String!) {{ \
             commentUpdate(id: $id, input: {{ body: $body }}) {{ comment {{ {COMMENT_FIELDS} }} }} }}"
        );
        let variables = json!({ "id": comment_id, "body": body });
        self.send_query::<CommentJson>(&query, &variables, "commentUpdate/comment").map(Comment::from)
    }

    fn delete_comment(&self, _: &IssueId, comment_id: &str) -> ForgeResult<()> {
        let query = "mutation DeleteComment($id: String!) { commentDelete(id: $id) { success } }";
        ignore_not_found(self.send_query::<bool>(query, &json!({ "id": comment_id }), "commentDelete/success"))
            .map(drop)
    }

    fn get_code_host(&self) -> ForgeResult<&dyn CodeHost> {
        Err(ForgeError::NoPullRequests { host: self.transport.get_host() })
    }
}
