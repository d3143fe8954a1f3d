tray-idle = Nothing is running
tray-working = { $runs } { $runs ->
        [one] run
       *[other] runs
    } in progress
tray-needs-you = { $count } { $count ->
        [one] item needs
       *[other] items need
    } your attention
tray-run-working = { $title }: cycle { $cycle }
tray-run-waiting = { $title }: waiting
tray-run-followed = { $title }: in your terminal
tray-run-paused = { $title }: paused
tray-pause = Pause
tray-stop = Stop
tray-open = Open Longrun
tray-alerts = Show alerts
tray-quit = Quit (runs continue)
