telegram-help =
    /status lista tus ejecuciones, y /status 12 describe la ejecución 12.
    /note 12 TEXTO envía TEXTO al agente de la ejecución 12.
telegram-no-runs = No hay ejecuciones en este equipo.
telegram-run = #{ $id } { $title }: { $state } · { $cycles } { $cycles ->
        [one] ciclo
       *[other] ciclos
    } · pasan { $passing } de { $checks } comprobaciones
telegram-more-runs = Ejecuciones no mostradas: { $count }
telegram-open-gates = Aprobaciones pendientes: { $count }
telegram-unknown-run = "{ $name }" no coincide con ninguna ejecución, o coincide con varias. Usa un número de /status.
telegram-note-sent = El agente de "{ $title }" recibe tu nota en este ciclo o en el siguiente.
telegram-note-stored = "{ $title }" no está en marcha. Su agente recibe tu nota cuando se reanude la ejecución.
telegram-reply-unused = Ese mensaje no tiene una alerta abierta, así que tu respuesta no se usó. Envía una nota con /note, el número de la ejecución y el texto.
