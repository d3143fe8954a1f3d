//! A mock of Linear's GraphQL API with the team `ENG`, written from its documentation: filters, paging by cursor, and a
//! rate limit that is HTTP 400. It selects a field by its name in the query, and returns whole objects.
#![allow(dead_code, reason = "each suite uses a part")]

use std::sync::Arc;

use jiff::Timestamp;
use longrun_forge::{Forge, ForgeAddress, ForgeKind, RepositoryId, Token};
use longrun_testkit::{Value, json};

use crate::mock_http::{MockHttpServer, MockRequest, MockResponse, MockService};

pub const LINEAR_TOKEN: &str = "mock-linear-key-0123456789";

pub type MockLinear = MockHttpServer<Linear>;

#[derive(Default)]
pub struct Linear {
    /// The number of each is its index plus one. `relations` holds its inverse relations.
    pub issues: Vec<Value>,
    /// Newest first.
    pub comments: Vec<Value>,
    /// Until this time, every request is refused.
    pub reset_time: Option<Timestamp>,
}

impl MockLinear {
    pub fn connect(&self) -> (Arc<dyn Forge>, RepositoryId) {
        let address = ForgeAddress { kind: ForgeKind::Linear, url: self.url.clone() };
        let team = address.parse_repository("ENG").unwrap();
        (longrun_forge::connect(address, Token::parse(LINEAR_TOKEN).unwrap()), team)
    }

    /// `priority` is 0 for none, and 1 to 4 for urgent to low. Returns the URL of the new issue.
    pub fn add_issue(&self, title: &str, labels: &[&str], priority: u8) -> String {
        let time = format!("{:.3}", self.get_time());
        let issues = &mut self.lock_state().service.issues;
        let identifier = format!("ENG-{}", issues.len() + 1);
        let labels: Vec<Value> = labels.iter().map(|name| json!({ "name": name })).collect();
        issues.push(json!({
            "identifier": identifier, "url": format!("https://linear.app/acme/issue/{identifier}/title"), "title": title,
            "description": null, "priority": priority, "createdAt": time, "updatedAt": time, "archivedAt": null,
            "creator": { "displayName": "ana" }, "state": { "type": "unstarted" }, "team": { "key": "ENG" },
            "labels": { "nodes": labels }, "relations": [],
        }));
        format!("{}/acme/issue/{identifier}/title", self.url)
    }

    pub fn update_issue(&self, number: usize, fields: Value) {
        let time = format!("{:.3}", self.get_time());
        let issue = &mut self.lock_state().service.issues[number - 1];
        issue.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        issue["updatedAt"] = time.into();
    }
}

fn create_error(status: u16, code: &str, message: &str) -> MockResponse {
    MockResponse::new(status, json!({ "errors": [{ "message": message, "extensions": { "code": code } }] }))
}

fn matches_filter(value: &Value, filter: &Value) -> bool {
    let parse_time = |value: &Value| value.as_str().unwrap().parse::<Timestamp>().unwrap();
    filter.as_object().into_iter().flatten().all(|(name, operand)| match name.as_str() {
        "eq" => value == operand,
        "eqIgnoreCase" => value.as_str().unwrap().eq_ignore_ascii_case(operand.as_str().unwrap()),
        "nin" => !operand.as_array().unwrap().contains(value),
        "gte" => parse_time(value) >= parse_time(operand),
        "some" => value["nodes"].as_array().unwrap().iter().any(|node| matches_filter(node, operand)),
        field => matches_filter(value.get(field).unwrap_or_else(|| panic!("unknown filter {field}")), operand),
    })
}

fn create_connection<'a>(nodes: impl Iterator<Item = &'a Value>, variables: &Value) -> Value {
    let start_index = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let nodes: Vec<&Value> = nodes.skip(start_index).collect();
    let page = &nodes[..nodes.len().min(50)];
    let end_cursor = (start_index + page.len()).to_string();
    json!({ "nodes": page, "pageInfo": { "hasNextPage": nodes.len() > page.len(), "endCursor": end_cursor } })
}

impl Linear {
    /// Returns `None` if the entity does not exist.
    fn resolve_query(&mut self, query: &str, variables: &Value, now: Timestamp) -> Option<Value> {
        let time = format!("{now:.3}");
        let field = query.split_once('{')?.1.trim_start().split(['(', ' ']).next()?;
        let issue = self.issues.iter().find(|issue| issue["identifier"] == variables["id"]);
        let comment_index = self.comments.iter().position(|comment| comment["id"] == variables["id"]);
        let value = match field {
            "viewer" => json!({ "displayName": "bot" }),
            "users" => json!({ "nodes": [{ "active": true, "guest": variables["name"] == "guest" }] }),
            "teams" => json!({ "nodes": (variables["key"] == "ENG").then(|| json!({ "key": "ENG" })).as_slice() }),
            "issues" => {
                let is_visible = |issue: &&Value| issue["archivedAt"].is_null() || variables["includeArchived"] == true;
                let issues = self.issues.iter().rev().filter(is_visible);
                create_connection(issues.filter(|issue| matches_filter(issue, &variables["filter"])), variables)
            }
            "issue" => {
                let mut issue = issue?.clone();
                let comments = self.comments.iter().filter(|comment| comment["issueId"] == variables["id"]);
                issue["comments"] = create_connection(comments, variables);
                issue["inverseRelations"] = create_connection(issue["relations"].as_array()?.iter(), variables);
                issue
            }
            "commentCreate" => {
                let comment = json!({
                    "id": now.as_nanosecond().to_string(), "issueId": issue?["identifier"], "url": issue?["url"],
                    "body": variables["body"], "user": { "displayName": "bot" }, "createdAt": time, "updatedAt": time,
                });
                self.comments.insert(0, comment.clone());
                json!({ "success": true, "comment": comment })
            }
            "commentUpdate" => {
                let comment = &mut self.comments[comment_index?];
                comment["body"] = variables["body"].clone();
                comment["updatedAt"] = time.into();
                json!({ "success": true, "comment": comment })
            }
            "commentDelete" => {
                self.comments.remove(comment_index?);
                json!({ "success": true })
            }
            _ => panic!("unknown field {field}"),
        };
        Some(json!({ "data": { field: value } }))
    }
}

impl MockService for Linear {
    fn handle_request(&mut self, request: &MockRequest, now: Timestamp) -> MockResponse {
        if (request.method.as_str(), request.path.as_str()) != ("POST", "/graphql") {
            return MockResponse::new(404, "");
        }
        if request.get_header("authorization") != Some(LINEAR_TOKEN) {
            return create_error(400, "AUTHENTICATION_ERROR", "Authentication required, not authenticated");
        }
        if let Some(reset_time) = self.reset_time.filter(|time| *time > now) {
            return create_error(400, "RATELIMITED", "Rate limit exceeded")
                .with_header("X-RateLimit-Requests-Remaining", 0)
                .with_header("X-RateLimit-Requests-Reset", reset_time.as_millisecond());
        }
        match self.resolve_query(request.body["query"].as_str().unwrap(), &request.body["variables"], now) {
            Some(body) => MockResponse::new(200, body),
            None => create_error(200, "INPUT_ERROR", "Entity not found"),
        }
    }
}
