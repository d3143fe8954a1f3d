//! End-to-end tests of forges: against a real Gitea, and against loopback mocks of GitHub and Linear.

mod follow_through;
mod gitea;
mod gitea_client;
mod github_client;
mod github_publishing;
mod issue_runs;
mod linear_client;
mod mock_github;
mod mock_http;
mod mock_linear;
mod published_project;
mod publishing;
mod queue_project;
mod tokens;
mod tracker_polling;
mod tracker_queue;
