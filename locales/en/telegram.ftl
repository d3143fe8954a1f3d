telegram-help =
    /status lists your runs, and /status 12 describes run 12.
    /note 12 TEXT sends TEXT to the agent of run 12.
telegram-no-runs = There are no runs on this machine.
telegram-run = #{ $id } { $title }: { $state } · { $cycles } { $cycles ->
        [one] cycle
       *[other] cycles
    } · { $passing } of { $checks } checks pass
telegram-more-runs = Runs not shown: { $count }
telegram-open-gates = Gates waiting for your answer: { $count }
telegram-unknown-run = "{ $name }" matches no run, or more than one. Use a number from /status.
telegram-note-sent = The agent of "{ $title }" gets your note in this cycle or the next.
telegram-note-stored = "{ $title }" is not running. Its agent gets your note when the run is resumed.
telegram-reply-unused = That message has no open alert, so your reply was not used. Send a note with /note, the run's number and the text.
