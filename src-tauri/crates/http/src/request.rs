//! [`Request`], and the client that sends it.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde_json::Value;
use ureq::Proxy;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::Response;
use crate::proxy::select_proxy;

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("the URL or a header is invalid")]
    InvalidRequest,
    #[error(transparent)]
    Transport(Box<dyn std::error::Error + Send + Sync>),
}

/// It does not implement `Debug`, because `url` and `headers` can hold secrets.
pub struct Request<'a> {
    pub method: &'a str,
    pub url: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    /// Sent as JSON.
    pub body: Option<&'a Value>,
    pub timeout: Duration,
    pub max_response_bytes: u64,
}

impl Request<'_> {
    /// Returns the response, whatever its status.
    pub fn send(&self) -> Result<Response, HttpError> {
        let convert_error = |error| match error {
            // These two contain the URL.
            ureq::Error::BadUri(_) | ureq::Error::RequireHttpsOnly(_) => HttpError::InvalidRequest,
            error => HttpError::Transport(Box::new(error)),
        };
        let mut builder = ureq::http::Request::builder().method(self.method).uri(self.url);
        for (name, value) in [("Content-Type", "application/json")].iter().chain(self.headers) {
            builder = builder.header(*name, *value);
        }
        let request = builder.body(self.body.map(Value::to_string).unwrap_or_default());
        let request = request.map_err(|_| HttpError::InvalidRequest)?;
        let proxy = select_proxy(request.uri(), |name| std::env::var(name).ok())
            .filter(|_| !Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(request.uri())));
        let (parts, mut body) = create_client(self.timeout, proxy).run(request).map_err(convert_error)?.into_parts();
        let body = body.with_config().limit(self.max_response_bytes).read_to_vec().map_err(convert_error)?;
        Ok(Response { status: parts.status.as_u16(), headers: parts.headers, body })
    }
}

/// Returns the host of an `http` or `https` URL.
pub fn parse_host(url: &str) -> Option<String> {
    let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))?;
    uri.host().filter(|host| !host.is_empty()).map(str::to_owned)
}

/// Returns the system's certificates, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names. Mozilla's are the fallback.
fn load_root_certificates() -> RootCerts {
    let certificates = rustls_native_certs::load_native_certs().certs;
    if certificates.is_empty() {
        return RootCerts::WebPki;
    }
    certificates.iter().map(|certificate| Certificate::from_der(certificate).to_owned()).into()
}

#[expect(deprecated, reason = "the other provider is a large C library, which every build would have to compile")]
fn create_client(timeout: Duration, proxy: Option<Proxy>) -> ureq::Agent {
    static ROOT_CERTIFICATES: LazyLock<RootCerts> = LazyLock::new(load_root_certificates);
    let tls = TlsConfig::builder()
        .root_certs(ROOT_CERTIFICATES.clone())
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder().tls_config(tls.build()).proxy(proxy).timeout_global(Some(timeout));
    // A redirect would send the request to a server that the user never configured.
    config.http_status_as_error(false).max_redirects(0).user_agent("longrun").build().new_agent()
}
