//! Follows the pages of a listing.

use jiff::Timestamp;
use longrun_http::Response;
use serde::de::DeserializeOwned;

use super::RestForge;
use crate::ForgeResult;
use crate::transport::{ApiRequest, MAX_PAGE_COUNT};

impl RestForge {
    pub(super) fn list_all<T: DeserializeOwned>(&self, path: &str) -> ForgeResult<Vec<T>> {
        Ok(self.list_pages(path, |page: Vec<T>| page, |_| false)?.0)
    }

    /// Collects `extract_items` of each page until `is_enough`. Also returns the server's time at the first page.
    pub(super) fn list_pages<Page: DeserializeOwned, T>(
        &self,
        path: &str,
        extract_items: impl Fn(Page) -> Vec<T>,
        is_enough: impl Fn(&[T]) -> bool,
    ) -> ForgeResult<(Vec<T>, Timestamp)> {
        let (path, filter) = path.split_once('?').unwrap_or((path, ""));
        let page_size = if self.is_gitea() { "limit=50" } else { "per_page=100" };
        let first_query = format!("{page_size}&{filter}").trim_end_matches('&').to_owned();
        let mut query = first_query.clone();
        let mut items = Vec::new();
        let mut start_time = None;
        let mut previous_body = Vec::new();
        for page_number in 1..=MAX_PAGE_COUNT {
            let response = self.transport.send(ApiRequest::new("GET", &format!("{path}?{query}"), None))?;
            let start_time = *start_time.get_or_insert_with(|| self.transport.get_server_time());
            // Some of Gitea's listings ignore `page`.
            if page_number > 1 && response.body == previous_body {
                return Ok((items, start_time));
            }
            let page = extract_items(self.transport.parse_body(&response)?);
            let has_items = !page.is_empty();
            items.extend(page);
            // Others have a total and no `Link`.
            let total_count = response.get_header("X-Total-Count").and_then(|count| count.parse().ok());
            let is_incomplete = has_items && response.get_header("Link").is_none() && total_count > Some(items.len());
            let next_query = find_next_query(&response)
                .or_else(|| is_incomplete.then(|| format!("{first_query}&page={}", page_number + 1)));
            match next_query {
                Some(next_query) if !is_enough(&items) => query = next_query,
                _ => return Ok((items, start_time)),
            }
            previous_body = response.body;
        }
        Err(self.transport.create_response_error(format_args!("{path} has more than {MAX_PAGE_COUNT} pages")))
    }
}

/// Returns only the query of the next page's URL, so that a `Link` cannot lead the token to another host.
fn find_next_query(response: &Response) -> Option<String> {
    let mut links = response.get_header("Link")?.split('<').filter_map(|link| link.split_once('>'));
    let (url, _) = links.find(|(_, parameters)| parameters.replace('"', "").contains("rel=next"))?;
    Some(url.split_once('?')?.1.to_owned())
}
