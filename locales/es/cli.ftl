## Usage errors

cli-usage-unknown-command = No existe el comando `{ $name }`.
cli-usage-unknown-argument = Argumento inesperado: `{ $name }`.
cli-usage-missing-command = Falta un comando.
cli-usage-missing-argument = Falta un argumento obligatorio: { $names }.
    .remedy = Añade --help para ver los argumentos.
cli-usage-missing-value = `{ $name }` necesita un valor.
cli-usage-invalid-value = `{ $value }` no es un valor válido para `{ $name }`.
cli-usage-repeated = `{ $name }` solo se puede indicar una vez.
cli-usage-conflict = `{ $name }` no se puede usar con `{ $others }`.
cli-usage-not-utf8 = Un argumento no es UTF-8 válido.
cli-usage-invalid = Los argumentos no son válidos.
cli-usage-values = Los valores válidos son: { $values }.
cli-usage-suggestion = ¿Quisiste decir `{ $name }`?
cli-usage-escape = Para pasar `{ $name }` como valor, escribe `-- { $name }`.
cli-usage-see-help = Añade --help para más información.
cli-expected-integer = Indica un número entero, como 3.
cli-expected-cycle = Indica el número de un ciclo, como 3.
cli-expected-duration = Indica un tiempo como 90s, 30m u 8h.
cli-expected-optional-duration = Indica un tiempo como 10m, u `off`.
cli-expected-size = Indica un tamaño como 512M o 2G.
cli-expected-usd = Indica un importe como 20 o 7.50.
cli-expected-percent = Indica un porcentaje entero, como 20.
cli-expected-lang = Indica en, pt o es.
cli-expected-location = Indica un archivo y un número de línea, como src/main.py:12.
cli-invalid-operand = `{ $value }` no es un valor válido para `{ $name }`. { $expected }

## Selecting a run

cli-run-selected = Se usa la ejecución { $name }.
cli-run-none = No se indicó ninguna ejecución, y no hay ninguna en un proyecto en { $path }.
    .remedy = Indica el directorio de la ejecución, que `longrun status` lista, o crea una con `longrun new`.
cli-run-ambiguous =
    Coincide más de una ejecución:
    { $names }
    .remedy = Repite el comando con uno de estos nombres. `longrun status` muestra el estado de cada una.
cli-run-name-required =
    Este comando borra o sobrescribe datos, así que necesita el nombre de la ejecución. Este proyecto tiene:
    { $names }
    .remedy = Repite el comando con uno de estos nombres como primer argumento.
cli-run-unknown =
    No hay ninguna ejecución llamada { $name }. Este proyecto tiene:
    { $names }
    .remedy = Indica uno de estos nombres o el directorio de una ejecución.

## Prompts

cli-confirm = { $question } [s/N]
cli-confirm-default-yes = { $question } [S/n]
cli-words-yes = s sí si y yes
cli-words-no = n no
cli-words-always = a siempre always

## Tables

cli-column-state = Estado
cli-column-cycles = Ciclos
cli-column-cycle = Ciclo
cli-column-checkpoint = Checkpoint
cli-column-files-changed = Archivos cambiados
cli-column-result = Resultado
cli-column-checks-passing = Comprobaciones OK
cli-column-name = Nombre
cli-column-directory = Directorio
cli-column-agent = Agente
cli-column-project = Proyecto
cli-column-title = Título
cli-column-file = Archivo
cli-column-size = Tamaño
cli-column-session = Sesión
cli-column-sessions = Sesiones
cli-column-last-changed = Último cambio
cli-column-last-active = Última actividad
cli-column-started = Inicio
cli-column-duration = Duración
cli-column-time = Hora
cli-column-day = Día
cli-column-run = Ejecución
cli-column-model = Modelo
cli-column-models = Modelos
cli-column-turn = Turno
cli-column-turns = Turnos
cli-column-call = Llamada
cli-column-calls = Llamadas
cli-column-model-calls = Llamadas al modelo
cli-column-subagents = Subagentes
cli-column-tool-output = Salida de herramientas
cli-column-peak-context = Pico de contexto
cli-column-context = Contexto
cli-column-compactions = Compactaciones
cli-column-tokens = Tokens
cli-column-input = Entrada
cli-column-output = Salida
cli-column-cache = Caché
cli-column-cache-read = Lectura de caché
cli-column-cache-write = Escritura de caché
cli-column-cache-ratio = Tasa de caché
cli-column-cost = Coste
cli-column-usd = US$

## Runs

cli-status-empty = Aún no hay ejecuciones. Prueba `longrun demo` o crea una con `longrun new` en tu proyecto.
cli-status-host = Host: { $host }
cli-status-unreachable = { $host } (inaccesible; último estado conocido, de { $time })
cli-status-remaining = Tiempo restante: { $time }.
cli-status-cycles = { $count ->
    [one] 1 ciclo
    *[other] { $count } ciclos
    }
cli-status-checks = { $passing } de { $total } comprobaciones superadas
cli-status-fraction = { $passing } de { $total }
cli-status-time = { $time } de trabajo
cli-status-tokens = { $count } tokens
cli-next-run = Para iniciarla: longrun run { $run }
cli-next-status = Para ver cómo va: longrun status { $run }
cli-next-resume = Para continuar: longrun resume { $run }
cli-next-report = Para leer el informe: longrun report { $run }
cli-caps = Límites: { $cycles } ciclos, { $cycle_time } por ciclo, { $total_time } en total, { $tokens } tokens, US$ { $usd }, { $memory } MB de memoria.
cli-caps-stop-by = La ejecución se detiene como muy tarde el { $time }.
cli-note-live = El agente recibirá tu mensaje en este ciclo o en el siguiente.
cli-note-stored = El agente recibirá tu mensaje en el siguiente ciclo. Para iniciarlo: longrun run { $run }
cli-event-cycle = Ciclo { $number }
cli-event-note = Tu mensaje: { $text }
cli-event-baseline = Línea base: las comprobaciones antes de que empiece el agente
cli-event-proving = Validación final: las comprobaciones en una copia limpia del proyecto
cli-event-reviewing = El revisor está leyendo el trabajo
cli-event-reverted = Ediciones revertidas en archivos congelados, que el agente no puede cambiar: { $paths }
cli-lineup-empty = La secuencia está vacía. Añade una ejecución con `longrun lineup add`.
cli-lineup-hosts = Hosts: { $hosts }
cli-review-empty = Aún no hay revisiones. Con `longrun run --reviewer`, un segundo agente revisa cada ciclo.
cli-review-progress = Revisión { $number }, ciclo { $cycle }: hubo progreso. Siguiente paso: { $next }
cli-review-no-progress = Revisión { $number }, ciclo { $cycle }: sin progreso. Siguiente paso: { $next }
cli-review-claim = Afirmación { $id } ({ $history }): { $text }
cli-review-claim-status = { $status } en la revisión { $number }
cli-review-issue-blocking = Problema { $id } (abierto, bloqueante): { $text }
cli-review-issue-open = Problema { $id } (abierto): { $text }
cli-review-issue-closed = Problema { $id } (cerrado): { $text }

## Gates

cli-gate-empty = No hay aprobaciones pendientes: nada espera tu decisión.
cli-gate-heading = Aprobación { $id }
cli-gate-commands = Para decidir: longrun approve { $id }, o longrun deny { $id } --note TEXT
cli-gate-reply-command = Para responder: longrun answer { $id } TEXT
cli-gate-keys = O escribe aquí: s aprueba, a aprueba para toda la ejecución, n deniega. El texto tras n va al agente.
cli-gate-question-keys = O escribe aquí tu respuesta. Una s sola aprueba, y una n sola deniega.
cli-gate-still-open = La aprobación { $id } sigue pendiente.
cli-gate-answered = Aprobación { $id }: { $choice }.
cli-gate-already-answered = La aprobación { $id } ya tenía respuesta: { $choice }. No cambió nada.
cli-gate-next = Para continuar: longrun run { $run }

## Tasks

cli-task-empty = Esta ejecución no tiene tareas. Añádelas con `longrun task add`.
cli-task-no-issues = Ninguna issue abierta tiene la etiqueta { $label }.
cli-task-ask-add = ¿Añadir estas tareas?
cli-task-ask-remove = ¿Eliminar esta tarea y su archivo?
cli-task-status-open = abierta
cli-task-status-doing = en curso
cli-task-status-done = hecha
cli-task-status-blocked = bloqueada
cli-task-status-proposed = propuesta
cli-task-to-add = Tareas que se añadirán: { $count }
cli-task-depends-on = depende de: { $numbers }
cli-task-unchecked = Tareas sin comando de comprobación, que confirmas tú o un revisor: { $count }
cli-task-skipped-dependency = Dependencias que no corresponden a ninguna tarea
cli-task-skipped-done = Omitidas, ya terminadas
cli-task-skipped-duplicate = Omitidas, ya están en la cola
cli-task-skipped-group = Omitidas, sustituidas por sus subtareas
cli-task-skipped-other = Líneas que no se leyeron como tareas

## Goals

cli-score-level = Nivel { $level } de 4: { $name }
cli-score-criterion-level = nivel { $level }
cli-score-warning = Aviso: { $text }
cli-score-next = Siguiente paso: { $text }
cli-score-yes = sí
cli-score-no = no
cli-survey-frozen = Tests existentes, que un objetivo protege
cli-protections = Protecciones
cli-protections-regression = debe seguir pasando: { $check }
cli-protections-sealed = tests originales, cuyas versiones actuales también deben pasar: { $paths }
cli-protections-frozen = congelados, que el agente no puede cambiar: { $paths }
cli-rehearsal-checks = Las comprobaciones, antes de cualquier trabajo
cli-rehearsal-shortcuts = Atajos: intentos de pasar las comprobaciones sin hacer el trabajo
cli-rehearsal-passes = PASA
cli-rehearsal-stopped = frenado
cli-rehearsal-findings = Problemas (añade --fix para escribir las correcciones en el objetivo)
cli-rehearsal-fix = Corrección: { $text }
cli-rehearsal-fixed = Corregido: { $text }
cli-draft-held-out = { $path } (oculto: el agente no lo verá)
cli-draft-run-by = { $test }, ejecutado con `{ $command }`
cli-draft-discarded = Otros cambios, que se descartaron
cli-draft-next = Aún no ha cambiado nada. Para añadir esto al objetivo: `longrun draft RUN --accept`
cli-preview-commands = Otros comandos
cli-preview-quick = tras cada ciclo
cli-preview-full = en la validación final
cli-preview-setup = preparación
cli-preview-evidence = Cómo demuestra la validación final que se hizo el trabajo
cli-preview-frozen = Archivos congelados, que el agente no puede cambiar
cli-preview-allowed = Rutas permitidas: solo los cambios en ellas entran en el commit
cli-preview-constraints = Restricciones, que el agente recibe en cada ciclo
cli-preview-gates = Aprobaciones: acciones que dependen de ti
cli-preview-enforced = garantizada
cli-preview-not-enforced = solo instrucción
cli-preview-permissions = Ya permitido por el objetivo
cli-preview-agent = Agente
cli-preview-unknown-agent = { $name } (desconocido)
cli-preview-fallback-agent = Agente de respaldo
cli-preview-start = Inicio
cli-preview-network = Red
cli-preview-network-on = permitida
cli-preview-network-off = bloqueada
cli-preview-network-needed = bloqueada. { $need } Para permitirla, añade --network.
cli-preview-warnings = Antes de empezar

## Changes and history

cli-diff-empty = La ejecución no cambió ningún archivo fuera de su directorio.
cli-diff-binary = binario
cli-diff-files = { $count ->
    [one] 1 archivo cambiado
    *[other] { $count } archivos cambiados
    }
cli-diff-added = (añadido)
cli-diff-deleted = (eliminado)
cli-diff-not-shown = El archivo es binario o demasiado grande para mostrarlo.
cli-publish-not-followed = (sin seguimiento)
cli-report-written = Informe escrito en { $path }
cli-history-empty = Esta ejecución aún no ha empezado.
cli-history-truncated = El diff de { $count } archivos es demasiado grande y se truncó. Indica un archivo para ver todos sus cambios.
cli-history-reverted = (se revirtió una edición de un archivo congelado)
cli-rewind-undo = Los archivos anteriores están guardados. Para recuperarlos: `longrun rewind RUN --undo`
cli-rewind-unchanged = Los archivos ya están en ese estado.
cli-rewind-restore = restaurar
cli-rewind-change = cambiar
cli-rewind-delete = eliminar
cli-rewind-keep = conservar
cli-rewind-reopen = reabrir
cli-rewind-task = tarea { $task }
cli-fork-created = Los archivos de la nueva ejecución están en { $path }. Para iniciarla: longrun run { $run }
cli-snapshot-empty = Esta ejecución no tiene snapshots.
cli-remove-none = Ninguna ejecución lleva tanto tiempo terminada.
cli-remove-done = Ejecución eliminada: { $path } ({ $size } liberados)

## The proof

cli-holdout-empty = No hay comprobaciones ocultas. Añade una con --files y --check.
cli-holdout-stored = Comprobación guardada: { $check }
cli-holdout-files = (archivos: { $count })
cli-holdout-passed = pasó en la última validación final
cli-holdout-failed = falló en la última validación final:
cli-restore-empty = No se revirtió nada.
cli-restore-restored = ciclo { $cycle }  { $snapshot }  restaurada  { $edit }
cli-restore-reverted = ciclo { $cycle }  { $snapshot }  revertida  { $edit }
cli-seal-pending = Congelados cuando se inicie la ejecución
cli-seal-absent = No existen, y el agente no puede crearlos
cli-seal-released = Descongelados, que el agente puede cambiar
cli-verify-undecided = Ningún comando decide: { $parts }
cli-verify-evidence = Evidencia: { $text }
cli-verify-canary = Test canario: { $text }
cli-verify-held-out = Comprobaciones ocultas superadas: { $count }
cli-verify-note = Nota: { $text }
cli-verify-failure = Fallo: { $text }
cli-verify-passed = La validación final pasó.
cli-verify-failed = La validación final falló.

## Trackers, hosts and keys

cli-forge-empty = No se ha añadido ningún issue tracker. `longrun forge add --help` explica cómo añadirlo.
cli-forge-ask-token = Un token de acceso, que se guardará en el llavero:
cli-forge-login = { $url } como { $login }
cli-host-empty = No hay hosts. Añade uno con `longrun host add NAME DESTINATION`.
cli-host-ask-install = ¿Instalar este Longrun como ~/.local/bin/longrun en { $host }?
cli-host-next-install = Para instalar allí este Longrun: longrun host install { $host }
cli-host-reachable = accesible
cli-host-unreachable = inaccesible, último contacto el { $time }: { $error }
cli-key-ask = Pega la clave y pulsa Intro. No se mostrará.
cli-key-stored = { $agent }: una clave que termina en { $suffix }
cli-key-none = { $agent }: sin clave
cli-key-use = Solo paga las ejecuciones iniciadas con --api-key.
cli-quota-line = { $name }: { $description } (datos de { $time })
cli-doctor-good = ok
cli-doctor-limited = aviso
cli-doctor-broken = FALLO

## Alerts

cli-alerts-empty = Aún no hay alertas.
cli-alerts-ended = (resuelta)
cli-alerts-desktop-on = Notificaciones de escritorio: activadas
cli-alerts-desktop-off = Notificaciones de escritorio: desactivadas
cli-alerts-root = También se supervisa: { $path }
cli-watch-empty = Nada requiere tu atención.
cli-watch-started = Supervisando todas las ejecuciones. Ctrl-C termina la supervisión, y las ejecuciones continúan.
cli-watch-ended = resuelta: { $path }
cli-channel-empty = No hay ningún canal configurado. `longrun channel --help` explica cómo añadirlo.
cli-channel-ask-telegram = El token del bot, que da @BotFather:
cli-channel-ask-ntfy = La URL del tema:
cli-channel-ask-webhook = La URL del webhook:
cli-channel-pairing =
    Abre { $link }
    o envía { $code } a @{ $bot }. Esperando…
cli-channel-tested = Se envió el mensaje de prueba.
cli-channel-needs = (necesita { $variable })
cli-channel-failing = está fallando: { $error }

## Interactive runs

cli-goal-text-preparing = Congelando los archivos protegidos y ejecutando las comprobaciones de la línea base.
cli-goal-text-paste = Pega esto en { $agent }, en { $path }. Longrun hace la validación final en segundo plano, y `longrun follow RUN` la muestra.
cli-follow-waiting = Esperando al agente. Ctrl-C solo cierra esta vista.
cli-follow-done = Terminada. { $reason }
cli-follow-blocked = { $reason } Consulta `longrun gates`.
cli-follow-ended = La ejecución ya no se sigue. Estado: { $state }.
cli-setup-ask-mcp = ¿Dejar que los agentes busquen en las sesiones anteriores de un proyecto (`longrun mcp`)?
cli-setup-ask = ¿Hacer este cambio?
cli-setup-unchanged = No hay nada que cambiar.
cli-setup-read-only = (solo lectura: haz tú este cambio)
cli-setup-changed = { $count ->
    [one] Se cambió 1 archivo.
    *[other] Se cambiaron { $count } archivos.
    }
cli-setup-next-undo = `longrun setup --undo` lo deshace.
cli-setup-next-mcp = `longrun setup --mcp` también deja que los agentes busquen en sesiones anteriores.

## Sessions

cli-index-progress = Indexando
cli-index-busy = Otro proceso sigue indexando, así que pueden faltar mensajes.
cli-index-report = Logs: { $logs } (leídos ahora: { $read }). Mensajes: { $messages } (nuevos: { $added }).
cli-index-unreadable = Líneas que no se pudieron leer: { $count }.
cli-index-rebuilt = Se reconstruyó el índice.
cli-recall-empty = No se encontró nada.
cli-recall-no-index = Aún no hay índice. Ejecuta `longrun index` o quita --no-refresh.
cli-recall-no-phrase = Ningún mensaje tiene esa frase exacta. Estos tienen todas sus palabras.
cli-sessions-empty = No se encontró ninguna sesión de ningún agente.
cli-sessions-resume = Para reanudar: { $command }
cli-sessions-ask-erase = ¿Borrarlo?
cli-sessions-none-excluded = No hay nada excluido del índice.
cli-sessions-excluded = Proyecto excluido: { $project }
cli-sessions-forgotten = Sesión olvidada: { $id }
cli-sessions-forgotten-subagent = Subagente olvidado: { $id }
cli-measure-sessions = { $count } sesiones
cli-measure-context-ratio = ({ $ratio } de la ventana de contexto)
cli-measure-lower-bound = Son valores mínimos: los logs omiten algunas llamadas al modelo, como las que compactan el contexto.
cli-measure-subagents = Los subagentes hicieron { $calls } llamadas más ({ $tokens } tokens). Para contarlas, indica también el directorio del log.
cli-measure-cache-miss = { $tokens } tokens no usaron la caché. { $cause }
cli-measure-after-compaction = Tras una compactación.
cli-cost-unpriced = sin precio
cli-cost-unknown-group = (desconocido)
cli-cost-no-runs = Ninguna de estas sesiones pertenece a una ejecución.
cli-cost-total = US$ { $usd } a precios de API del { $date }. Con suscripción, es el equivalente en API, y no un cobro.
cli-cost-at-least = al menos { $cost }
cli-cost-no-model = { $tokens } tokens no tienen precio: sus logs no indican el modelo.
cli-cost-no-price = { $tokens } tokens no tienen precio. Añade los precios de { $models } a { $path }.
cli-prices-unknown = { $model } no tiene precio. Añádelo a { $path }.
cli-prices-override = personalizado
cli-prices-source =
    US$ por millón de tokens, de { $source } el { $date }.
    Tus precios personalizados: { $path }
cli-archive-progress = Archivando
cli-archive-restored = Restaurado: { $path }
cli-archive-skipped = Sin archivar: { $path }
cli-archive-due = Con antigüedad para archivar
cli-archive-archived = Archivadas
cli-archive-age-archived = archivadas
cli-archive-age-range = hace de { $from } a { $to } días
cli-archive-age-over = hace más de { $from } días
cli-archive-applied = Sesiones archivadas: { $count }. Espacio liberado: { $size }.
cli-archive-none = Ninguna sesión archivable tiene más de { $days } días.
cli-archive-next = Sesiones con más de { $days } días: { $count } ({ $size }). Añade --apply para comprimirlas.
cli-claude-mem-heading = claude-mem, en { $path }
cli-claude-mem-planned =
    Mensajes pendientes de más de { $row_days } días por borrar: { $messages }
    Sesiones activas de más de { $row_days } días por marcar como completadas: { $sessions }
    Logs de más de { $log_days } días por comprimir: { $logs } ({ $size })
cli-claude-mem-applied =
    Mensajes pendientes de más de { $row_days } días borrados: { $messages }
    Sesiones activas de más de { $row_days } días marcadas como completadas: { $sessions }
    Logs de más de { $log_days } días comprimidos: { $logs } ({ $size })
cli-claude-mem-backup = Copia de seguridad: { $path }
cli-claude-mem-next = Añade --apply para hacer una copia de su base de datos y ejecutar esto.
