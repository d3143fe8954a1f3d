//! [`CheckoutWatch`]: where the checkout of a run that works in place is expected to be.

use longrun_git::{MOVE_SUBCOMMANDS, Repo};
use longrun_model::CheckoutPosition;
use longrun_text::{Message, Result, msg};

pub(crate) struct CheckoutWatch {
    repo: Repo,
    pub position: CheckoutPosition,
    /// The agent has run a git command that may move the checkout, in the current turn.
    is_moved_by_agent: bool,
}

impl CheckoutWatch {
    pub fn new(repo: &Repo, position: CheckoutPosition) -> Self {
        Self { repo: repo.clone(), position, is_moved_by_agent: false }
    }

    /// Returns why the run must not touch the checkout now.
    pub fn find_move(&self) -> Result<Option<Message>> {
        if self.is_moved_by_agent || !self.repo.has_moved_from(&self.position)? {
            return Ok(None);
        }
        Ok(Some(self.describe_position()?.unwrap_or_else(|| msg!("checkout-moved"))))
    }

    /// Returns why the run cannot continue from where the checkout is, even at the user's request.
    pub fn find_obstacle(&self) -> Result<Option<Message>> {
        let Some(reason) = self.describe_position()? else { return Ok(None) };
        let is_acceptable = !self.repo.is_operation_in_progress()
            && match (&self.position.branch, self.repo.read_position()?.branch) {
                (Some(branch), Some(_)) => self.repo.is_branch_merged(branch)?,
                (branch, _) => branch.is_none(),
            };
        Ok((!is_acceptable).then_some(reason))
    }

    pub fn record_agent_command(&mut self, command_line: &str) {
        self.is_moved_by_agent |= longrun_shell::parse(command_line).commands.iter().any(|command| {
            // After `--`, `git checkout` restores files and leaves HEAD alone.
            let has_argument =
                |names: &[&str]| command.args().iter().any(|argument| names.contains(&argument.as_str()));
            command.program() == "git" && has_argument(&MOVE_SUBCOMMANDS) && !has_argument(&["--"])
        });
    }

    /// Follows the agent to where it has moved the checkout.
    pub fn finish_turn(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_moved_by_agent) {
            self.position = self.repo.read_position()?;
        }
        Ok(())
    }

    /// Returns `None` if the checkout is on the expected branch, with no operation in progress.
    fn describe_position(&self) -> Result<Option<Message>> {
        if self.repo.is_operation_in_progress() {
            return Ok(Some(msg!("checkout-operation")));
        }
        let branch = self.repo.read_position()?.branch;
        let format_branch = |branch: &Option<String>| branch.clone().unwrap_or_else(|| "HEAD".to_owned());
        Ok((branch != self.position.branch).then(|| {
            msg!("checkout-switched", expected = format_branch(&self.position.branch), actual = format_branch(&branch))
        }))
    }
}
