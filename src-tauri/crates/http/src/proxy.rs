//! Selects the proxy for a request from the environment.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

pub fn is_loopback_host(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Prefers the variable for the scheme of `uri` to `ALL_PROXY`, as curl does. Ureq's own choice ignores the scheme.
pub(crate) fn select_proxy(uri: &Uri, get_variable: impl Fn(&str) -> Option<String>) -> Option<Proxy> {
    let names: &[_] = if uri.scheme_str() == Some("https") {
        &["https_proxy", "all_proxy", "http_proxy"]
    } else {
        &["http_proxy", "all_proxy"]
    };
    let values = names.iter().flat_map(|name| [get_variable(name), get_variable(&name.to_uppercase())]);
    let proxy = values.flatten().filter(|value| !value.is_empty()).find_map(|value| Proxy::new(&value).ok())?;
    // A proxy on another machine cannot reach a server on this one.
    (is_loopback_host(proxy.host()) || !uri.host().is_some_and(is_loopback_host)).then_some(proxy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proxy_follows_the_scheme_and_is_bypassed_for_loopback() {
        let variables =
            [("HTTPS_PROXY", "http://secure.test:1"), ("ALL_PROXY", "socks5://all.test:1"), ("http_proxy", "")];
        let get_variable =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
        for (url, expected) in [
            ("https://ntfy.test/", Some("secure.test")),
            ("http://ntfy.test/", Some("all.test")),
            ("https://[::1]:8443/", None),
        ] {
            assert_eq!(select_proxy(&url.parse().unwrap(), get_variable).as_ref().map(Proxy::host), expected, "{url}");
        }
    }
}
