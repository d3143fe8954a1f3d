tray-idle = Nada em execução
tray-working = { $runs ->
        [one] 1 execução em andamento
       *[other] { $runs } execuções em andamento
    }
tray-needs-you = { $count ->
        [one] 1 pendência para você
       *[other] { $count } pendências para você
    }
tray-run-working = { $title }: ciclo { $cycle }
tray-run-waiting = { $title }: aguardando
tray-run-followed = { $title }: no seu terminal
tray-run-paused = { $title }: pausada
tray-pause = Pausar
tray-stop = Parar
tray-open = Abrir o Longrun
tray-alerts = Ver alertas
tray-quit = Sair (as execuções continuam)
