tray-idle = Nada en ejecución
tray-working = { $runs ->
        [one] 1 ejecución en marcha
       *[other] { $runs } ejecuciones en marcha
    }
tray-needs-you = { $count } { $count ->
        [one] asunto pendiente
       *[other] asuntos pendientes
    }
tray-run-working = { $title }: ciclo { $cycle }
tray-run-waiting = { $title }: en espera
tray-run-followed = { $title }: en tu terminal
tray-run-paused = { $title }: en pausa
tray-pause = Pausar
tray-stop = Detener
tray-open = Abrir Longrun
tray-alerts = Ver alertas
tray-quit = Salir (las ejecuciones continúan)
