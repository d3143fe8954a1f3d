//! A mock of GitHub Enterprise's REST API with one repository, written from its documentation: paging by `Link`,
//! conditional requests, the primary rate limit, and pull requests among the issues.
#![allow(dead_code, reason = "each suite uses a part")]

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use longrun_forge::{Forge, ForgeAddress, ForgeKind, RepositoryId, Token};
use longrun_testkit::{Value, json};

use crate::mock_http::{MockHttpServer, MockRequest, MockResponse, MockService};

pub const GITHUB_TOKEN: &str = "mock-github-token-0123456789";
pub const GITHUB_REPOSITORY: &str = "octo/shop";

pub type MockGithub = MockHttpServer<Github>;

#[derive(Default)]
pub struct Github {
    /// Issues and pull requests. The number of each is its index plus one.
    pub issues: Vec<Value>,
    /// Each has the extra field `issue_number`.
    pub comments: Vec<Value>,
    /// Each has the extra field `sha`.
    pub statuses: Vec<Value>,
    /// Further responses to `GET`, by path in the repository. An array is paged.
    pub resources: BTreeMap<String, Value>,
    /// The requests that remain until the reset time. `None` is no limit.
    pub budget: Option<(u32, Timestamp)>,
    last_id: u64,
}

impl MockGithub {
    pub fn connect(&self) -> (Arc<dyn Forge>, RepositoryId) {
        let address = ForgeAddress { kind: ForgeKind::Github, url: self.url.clone() };
        let repository = address.parse_repository(GITHUB_REPOSITORY).unwrap();
        (longrun_forge::connect(address, Token::parse(GITHUB_TOKEN).unwrap()), repository)
    }

    /// Returns the URL of the new issue.
    pub fn add_issue(&self, title: &str, labels: &[&str]) -> String {
        let now = self.get_time();
        let labels: Vec<Value> = labels.iter().map(|name| json!({ "name": name })).collect();
        let issue = self.lock_state().service.add_issue(json!({ "title": title, "labels": labels }), now);
        format!("{}/{GITHUB_REPOSITORY}/issues/{}", self.url, issue["number"])
    }

    pub fn update_issue(&self, number: usize, fields: Value) {
        let now = self.get_time();
        update_fields(&mut self.lock_state().service.issues[number - 1], &fields, now);
    }

    pub fn set_resource(&self, path: &str, value: Value) {
        self.lock_state().service.resources.insert(path.to_owned(), value);
    }
}

fn update_fields(target: &mut Value, fields: &Value, now: Timestamp) -> Value {
    target.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    target["updated_at"] = format!("{now:.0}").into();
    target.clone()
}

fn create_error(status: u16, message: &str) -> MockResponse {
    MockResponse::new(status, json!({ "message": message }))
}

/// `wrap_items` builds the body from the items of the page.
fn create_page(request: &MockRequest, items: Vec<Value>, wrap_items: impl Fn(&[Value]) -> Value) -> MockResponse {
    let get_number = |name: &str, default: usize| request.query.get(name).map_or(default, |text| text.parse().unwrap());
    let (page_size, page_number) = (get_number("per_page", 30).min(100), get_number("page", 1));
    let response = MockResponse::new(200, wrap_items(items.chunks(page_size).nth(page_number - 1).unwrap_or_default()));
    let format_link = |page_number: usize, relation: &str| {
        // GitHub names the repository by its id here.
        let mut url =
            url::Url::parse(&format!("http://{}/api/v3/repositories/1/items", request.headers["host"])).unwrap();
        url.query_pairs_mut()
            .extend_pairs(request.query.iter().filter(|(name, _)| *name != "page"))
            .append_pair("page", &page_number.to_string());
        format!("<{url}>; rel=\"{relation}\"")
    };
    let page_count = items.len().div_ceil(page_size);
    let previous_link = (page_number > 1).then(|| format_link(page_number - 1, "prev"));
    let next_links =
        (page_number < page_count).then(|| [format_link(page_number + 1, "next"), format_link(page_count, "last")]);
    let links: Vec<String> = previous_link.into_iter().chain(next_links.into_iter().flatten()).collect();
    if links.is_empty() { response } else { response.with_header("Link", links.join(", ")) }
}

impl Github {
    fn create_record(&mut self, fields: &Value, now: Timestamp) -> Value {
        self.last_id += 1;
        let mut record =
            json!({ "id": self.last_id, "user": { "login": "bot" }, "body": null, "created_at": format!("{now:.0}") });
        update_fields(&mut record, fields, now)
    }

    fn add_issue(&mut self, mut fields: Value, now: Timestamp) -> Value {
        let number = self.issues.len() + 1;
        let html_url = format!("https://github.test/{GITHUB_REPOSITORY}/issues/{number}");
        update_fields(&mut fields, &json!({ "number": number, "state": "open", "html_url": html_url }), now);
        let issue = self.create_record(&fields, now);
        self.issues.push(issue.clone());
        issue
    }

    /// Applies the filters of the listings of issues and of pull requests. The newest is first.
    fn filter_issues(&self, request: &MockRequest) -> Vec<Value> {
        let state = request.query.get("state").map_or("open", String::as_str);
        let is_match = |issue: &&Value| {
            let has_label = |name| issue["labels"].as_array().unwrap().contains(&json!({ "name": name }));
            (state == "all" || issue["state"] == state)
                && request.query.get("labels").is_none_or(|names| names.split(',').all(has_label))
                && request.query.get("since").is_none_or(|time| issue["updated_at"].as_str() >= Some(time))
                && request.query.get("head").is_none_or(|label| issue["head"]["label"] == *label)
                && request.query.get("base").is_none_or(|name| issue["base"]["ref"] == *name)
        };
        self.issues.iter().rev().filter(is_match).cloned().collect()
    }

    fn create_pull_request(&mut self, fields: &Value, now: Timestamp) -> MockResponse {
        let build_branch = |name: &Value| {
            let label = format!("octo:{}", name.as_str().unwrap());
            json!({ "ref": name, "label": label, "sha": "c0ffee", "repo": { "full_name": GITHUB_REPOSITORY } })
        };
        let (head, base) = (build_branch(&fields["head"]), build_branch(&fields["base"]));
        if self.issues.iter().any(|issue| issue["state"] == "open" && issue["head"] == head && issue["base"] == base) {
            let errors =
                json!([{ "resource": "PullRequest", "code": "custom", "message": "A pull request already exists" }]);
            return MockResponse::new(422, json!({ "message": "Validation Failed", "errors": errors }));
        }
        let fields = json!({
            "title": fields["title"], "body": fields["body"], "head": head, "base": base, "labels": [],
            "pull_request": {}, "mergeable": null, "merged_at": null, "draft": false,
        });
        MockResponse::new(201, self.add_issue(fields, now))
    }

    fn route_request(&mut self, request: &MockRequest, now: Timestamp) -> Option<MockResponse> {
        if request.path == "/api/v3/user" {
            return Some(MockResponse::new(200, json!({ "login": "bot" })));
        }
        let path = request.path.strip_prefix(&format!("/api/v3/repos/{GITHUB_REPOSITORY}"))?;
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        let list_items = |items| create_page(request, items, |page| page.into());
        let select_items = |items: &[Value], name: &str, value: &str| -> Vec<Value> {
            items.iter().filter(|item| item[name] == value).cloned().collect()
        };
        let mut fields = request.body.clone();
        Some(match (request.method.as_str(), segments.as_slice()) {
            ("GET", _) if let Some(resource) = self.resources.get(path) => match (resource, segments.last()) {
                (Value::Array(items), Some(&"check-runs")) => create_page(
                    request,
                    items.clone(),
                    |page| json!({ "total_count": items.len(), "check_runs": page }),
                ),
                (Value::Array(items), _) => list_items(items.clone()),
                (Value::String(text), _) if request.headers["accept"].contains(".raw") => MockResponse::new(200, text),
                _ => MockResponse::new(200, resource),
            },
            ("GET", []) => MockResponse::new(
                200,
                json!({ "full_name": GITHUB_REPOSITORY, "default_branch": "main", "permissions": { "push": true } }),
            ),
            ("GET", ["issues"]) => list_items(self.filter_issues(request)),
            ("GET", ["pulls"]) => {
                list_items(self.filter_issues(request).into_iter().filter(|issue| issue["head"].is_object()).collect())
            }
            ("POST", ["pulls"]) => self.create_pull_request(&fields, now),
            (method @ ("GET" | "PATCH"), ["issues" | "pulls", number]) => {
                let issue = self.issues.get_mut(number.parse::<usize>().ok()?.checked_sub(1)?)?;
                MockResponse::new(200, if method == "GET" { issue.clone() } else { update_fields(issue, &fields, now) })
            }
            ("GET", ["issues", number, "comments"]) => list_items(select_items(&self.comments, "issue_number", number)),
            ("POST", ["issues", number, "comments"]) => {
                fields["issue_number"] = json!(number);
                update_fields(self.issues.get_mut(number.parse::<usize>().ok()?.checked_sub(1)?)?, &json!({}), now);
                let comment = self.create_record(&fields, now);
                self.comments.push(comment.clone());
                MockResponse::new(201, comment)
            }
            (method, ["issues", "comments", id]) => {
                let index = self.comments.iter().position(|comment| comment["id"].as_u64() == id.parse().ok())?;
                if method == "PATCH" {
                    return Some(MockResponse::new(200, update_fields(&mut self.comments[index], &fields, now)));
                }
                self.comments.remove(index);
                MockResponse::new(204, "")
            }
            ("POST", ["statuses", _]) if fields["description"].as_str()?.chars().count() > 140 => {
                create_error(422, "description is too long (maximum is 140 characters)")
            }
            ("POST", ["statuses", sha]) => {
                fields["sha"] = json!(sha);
                let status = self.create_record(&fields, now);
                self.statuses.insert(0, status.clone());
                MockResponse::new(201, status)
            }
            ("GET", ["commits", sha, "statuses"]) => list_items(select_items(&self.statuses, "sha", sha)),
            ("GET", ["commits", _, "check-runs"]) => {
                MockResponse::new(200, json!({ "total_count": 0, "check_runs": [] }))
            }
            ("GET", ["pulls", _, "reviews" | "comments"]) => list_items(Vec::new()),
            ("GET", ["collaborators", login, "permission"]) => MockResponse::new(
                200,
                json!({ "permission": if ["bot", "maintainer"].contains(login) { "write" } else { "read" } }),
            ),
            _ => return None,
        })
    }
}

impl MockService for Github {
    fn handle_request(&mut self, request: &MockRequest, now: Timestamp) -> MockResponse {
        if request.get_header("authorization") != Some(&format!("Bearer {GITHUB_TOKEN}")) {
            return create_error(401, "Bad credentials");
        }
        if request.get_header("user-agent").is_none() {
            return create_error(403, "Request forbidden by administrative rules");
        }
        self.budget = self.budget.filter(|(_, reset_time)| *reset_time > now);
        let mut response = match self.budget {
            Some((0, _)) => create_error(403, "API rate limit exceeded for user ID 1."),
            _ => self.route_request(request, now).unwrap_or_else(|| create_error(404, "Not Found")),
        };
        if request.method == "GET" && response.status == 200 {
            let etag = format!("W/\"{}\"", blake3::hash(response.body.as_bytes()));
            let is_unchanged = request.get_header("if-none-match") == Some(&etag);
            response = if is_unchanged { MockResponse::new(304, "") } else { response }.with_header("ETag", etag);
        }
        let Some((remaining_count, reset_time)) = &mut self.budget else { return response };
        *remaining_count = remaining_count.saturating_sub((response.status != 304).into());
        response
            .with_header("x-ratelimit-remaining", remaining_count)
            .with_header("x-ratelimit-reset", reset_time.as_second())
    }
}
