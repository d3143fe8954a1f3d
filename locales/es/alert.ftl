alert-approve = Aprobar
alert-always = Permitir en esta ejecución
alert-deny = Denegar
alert-raise-cap = Subir el límite
alert-resume = Reanudar
alert-restore = Restaurar el cambio
alert-dismiss = Descartar
alert-open = Abrir

alert-died = La ejecución se cerró inesperadamente
alert-died-time = Guardó su estado por última vez el { $time }.
alert-died-detail = Todos los ciclos terminados están guardados. Reanuda la ejecución para continuar.
alert-stopped = Detenida
alert-stalled = Sin progreso
alert-capped = Límite alcanzado
alert-blocked = Necesita tu atención
alert-limit = Cuota de uso agotada
alert-limit-detail = La ejecución continúa automáticamente el { $time }.
alert-done = Terminada
alert-idle = Sin actividad
alert-idle-detail = La ejecución no ha terminado y no tiene actividad desde el { $time }. Comprueba si el agente está bloqueado o espera una respuesta.
alert-reverted = Se revirtieron ediciones en archivos congelados
alert-reverted-detail = { $paths }{ $more ->
        [0] {""}
       *[other] {" "}y { $more } más
    }. El agente no puede cambiar estos archivos. Si el cambio fue tuyo, restáuralo.
alert-permission = Una sesión te espera
alert-permission-detail = Claude Code espera una respuesta en su terminal, en { $folder }.
alert-compactions = El contexto del agente se compactó tres veces
alert-repeating = El agente se está repitiendo
alert-hand-off = Pide al agente que actualice state.md y plan.md, y empieza una sesión nueva.
alert-reopened = Se reabrió trabajo terminado
alert-reopened-whole = state.md decía que la ejecución había terminado, y ya no lo dice.
alert-progress = El revisor confirmó el progreso
alert-progress-detail = Ciclo { $round }.
alert-retracted = El revisor retiró una afirmación
alert-retracted-detail = Tras el ciclo { $round }, el revisor ya no encuentra evidencia de: { $claims }.

alert-hint-gate = Lee la solicitud completa con `longrun gates` y ejecuta `longrun approve { $id }` o `longrun deny { $id }`.
alert-hint-act = { $label }: `longrun alerts { $action } { $id }`
alert-over = ya resuelto
alert-answer = Respuesta: { $choice }.
alert-too-late = Esta alerta está cerrada ({ $outcome }), así que no se cambió nada.
alert-dismissed = Descartado.
alert-resumed = Se reanudó la ejecución.
alert-restored = Se restauró el cambio, y la ejecución usa ahora esa versión.
alert-failed = La acción falló
alert-unknown = No existe la alerta { $id }.
    .remedy = `longrun alerts` muestra la lista.
    .window-remedy = Elige una en la lista de alertas.
alert-not-offered = La alerta { $id } no tiene la acción «{ $action }».
    .remedy = `longrun alerts` muestra las acciones de cada alerta.
    .window-remedy = Usa uno de los botones de la alerta.
alert-not-a-folder = { $path } no es un directorio.
    .remedy = Indica un directorio que contenga tus proyectos.
alert-not-a-root = { $path } no es un directorio supervisado.
    .remedy = `longrun alerts settings` muestra los directorios supervisados.
    .window-remedy = Los directorios supervisados están en Ajustes → Alertas.
