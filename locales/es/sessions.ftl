sessions-unknown-agent = «{ $name }» no es un agente cuyos logs lea Longrun.
    .remedy = Usa codex, claude, gemini, opencode o copilot.
sessions-unknown-role = «{ $name }» no es un rol.
    .remedy = Usa user, assistant o tool.
sessions-not-a-log = { $path } no es un log de sesión de Codex, Claude Code, Gemini CLI, OpenCode o Copilot CLI.
    .remedy = Indica un log .jsonl en UTF-8, tal como lo escribió el agente, o un directorio que los contenga.
sessions-unreadable = No se pudo leer { $path } hasta el final: { $cause }.
    .remedy = Revisa el archivo y sus permisos.

sessions-context = Contexto
sessions-cache-read = Leído de la caché
sessions-chart-call = Llamada al modelo
sessions-chart-context = Contexto, en tokens
sessions-chart-cache = Parte de la entrada leída de la caché
sessions-loss-compaction = Una compactación reescribió la conversación.
sessions-loss-model = Cambió el modelo, y cada modelo tiene su propia caché.
sessions-loss-expired = La caché caducó durante una pausa de { $minutes } minutos.
sessions-loss-unknown = El log no muestra la causa. Puede que cambiaran las instrucciones o las herramientas, o que hubiera un fallo de caché en el proveedor.

sessions-unknown = Ninguna sesión indexada se llama «{ $session }».
    .remedy = Elige una de la lista de sesiones.
sessions-ambiguous = Varias sesiones tienen un id que empieza por «{ $session }».
    .remedy = Indica más caracteres del id.
sessions-unknown-project = Ningún proyecto coincide con «{ $project }».
    .remedy = Indica la ruta de un directorio que exista o tenga sesiones. Para reindexar un proyecto, escríbelo como aparece en la lista.
sessions-bad-date = «{ $date }» no es una fecha.
    .remedy = Escríbela como 2026-03-01, o como un tiempo atrás, por ejemplo 7d.
sessions-query-too-long = La búsqueda supera el límite de { $limit } bytes.
    .remedy = Busca una parte.
sessions-index-unusable = No se puede usar el índice de búsqueda: { $cause }.
    .remedy = Revisa el espacio libre y los permisos del directorio de datos de Longrun y vuelve a intentarlo.
sessions-choices-unreadable = No se indexó nada, porque no se puede leer la lista de proyectos excluidos en { $path }: { $cause }.
    .remedy = Corrige el archivo, o bórralo para no excluir nada.

sessions-changed = { $path } cambió mientras se archivaba, así que no se archivó.
sessions-archive-damaged = { $path } está dañado: { $cause }.
    .remedy = No se eliminó nada. Sustitúyelo por una copia de seguridad.
sessions-archive-taken = Ya hay un log archivado distinto en { $path }, así que se conservan ambos.
    .remedy = Mueve uno de ellos y vuelve a archivar.
sessions-restore-taken = Ya hay un archivo distinto en { $path }, así que no se restauró.
    .remedy = Mueve ese archivo y vuelve a restaurar.
sessions-opencode-database = No se pudo modificar la base de datos de OpenCode, { $path }: { $cause }.
    .remedy = No se perdió ninguna sesión. Cierra OpenCode y vuelve a intentarlo. Si el archivo no existe, inicia OpenCode una vez.
sessions-not-archived = { $path } no está entre las sesiones archivadas.
    .remedy = Indica el log archivado, su ruta original o el id de la sesión.
sessions-spared-in-use = Está en uso.
sessions-spared-run = Su proyecto tiene una ejecución sin terminar.
sessions-spared-compressed = Codex ya la comprimió, o un log ligado a ella.
sessions-spared-link = Su log es un enlace a otro archivo.
sessions-mcp-no-client = Ningún cliente MCP inició una sesión: { $cause }.
    .remedy = Este comando es para agentes. Ejecuta `longrun setup` para registrarlo en ellos.

sessions-title = Sesiones
sessions-subtitle = Tus conversaciones con agentes de código en este equipo, leídas de los logs de los propios agentes.
sessions-search = Buscar
sessions-search-hint = Busca palabras, una ruta o una "frase entera"
sessions-project = Proyecto
sessions-agent = Agente
sessions-when = Periodo
sessions-role = Tipo de mensaje
sessions-role-user = Prompt
sessions-role-assistant = Respuesta
sessions-role-tool = Comando
sessions-all = Todos
sessions-any-time = Cualquier fecha
sessions-last-days = { $n ->
        [one] Últimas 24 horas
       *[other] Últimos { $n } días
    }
sessions-indexing = Indexando tus sesiones. Ya puedes buscar.
sessions-messages = { $n ->
        [one] { $n } mensaje
       *[other] { $n } mensajes
    }
sessions-more = Mostrar más
sessions-none = No hay sesiones
sessions-none-hint = Las conversaciones con tus agentes de código aparecen aquí a medida que ocurren.
sessions-widen = Prueba con filtros más amplios.
sessions-no-match = No se encontró nada
sessions-no-match-hint = Prueba con menos palabras o filtros más amplios. No se busca en la salida de los comandos.
sessions-archived = Archivada
sessions-deleted = Log borrado
sessions-deleted-detail = El log se borró, así que no se pueden contar sus tokens. Solo se conserva su texto.
sessions-subagent = Subagente
sessions-conversation = Conversación
sessions-earlier = Mostrar mensajes anteriores
sessions-later = Mostrar mensajes posteriores
sessions-copy-resume = Copiar comando para reanudar
sessions-adopt = Continuar como ejecución
sessions-adopt-detail = Longrun continúa esta conversación como una ejecución. Primero, un segundo agente revisa el trabajo hecho. Después, cada ciclo envía un prompt nuevo a la misma conversación.
sessions-adopt-goal = Objetivo
sessions-adopt-no-goal = Este proyecto no tiene ningún objetivo pendiente de empezar.
sessions-adopt-write = Escribir un objetivo nuevo
sessions-adopt-reviewer = Revisor
sessions-adopt-every = Tiempo entre ciclos
sessions-adopt-consent = Al iniciar, permites que Longrun envíe prompts a esta conversación hasta que termine la ejecución. Cuando el revisor haya visto progreso, envía uno cada { $every }. Espera mientras la conversación esté ocupada o abierta en otro sitio.
sessions-adopt-confirm = Permitir y empezar

sessions-count = Contar los tokens
sessions-tokens-cached = { $tokens } tokens, { $share } de la caché
sessions-figures = Tokens y caché
sessions-duration = Duración
sessions-turns = Turnos
sessions-calls = Llamadas al modelo
sessions-compactions = Compactaciones
sessions-cache-ratio = Aciertos de caché
sessions-input = Entrada sin caché
sessions-cache-write = Escrito en la caché
sessions-output = Salida
sessions-tool-output = Salida de herramientas
sessions-peak = Mayor contexto: { $tokens } tokens
sessions-peak-of-window = Mayor contexto: { $tokens } tokens, { $share } de la ventana de contexto
sessions-with-subagents = { $n ->
        [one] Incluye { $n } subagente
       *[other] Incluye { $n } subagentes
    }
sessions-lower-bound = Las cifras reales pueden ser mayores: el log omite algunas llamadas al modelo, como las de compactación.
sessions-deleted-uncounted = { $count ->
        [one] Una sesión no se cuenta, porque su log se borró.
       *[other] { $count } sesiones no se cuentan, porque sus logs se borraron.
    }
sessions-unreadable-lines = { $n ->
        [one] No se pudo leer { $n } línea del log.
       *[other] No se pudieron leer { $n } líneas del log.
    }
sessions-chart-context-hint = Una línea vertical marca cada compactación.
sessions-chart-cache-hint = Un círculo marca cada fallo de caché.
sessions-losses = Fallos de caché
sessions-losses-hint = Llamadas que pagaron el precio sin caché por el contexto anterior, de mayor a menor.
sessions-tokens = Tokens
sessions-why = Causa

sessions-recall = Búsqueda
sessions-exclude = Excluir este proyecto
sessions-exclude-confirm = Excluir
sessions-forget = Olvidar esta sesión
sessions-forget-subagent = Olvidar este subagente
sessions-forget-confirm = Olvidar
sessions-hide-detail = Su texto se borra del índice de búsqueda de Longrun y no se vuelve a indexar. Los logs de los agentes no cambian. Puedes reindexarlos en Ajustes.
sessions-affected-logs = { $count ->
        [one] Esto afecta a una conversación.
       *[other] Esto afecta a { $count } conversaciones, incluidas las de subagentes.
    }
sessions-only-copy = { $count ->
        [one] Un log se borró, y el índice guarda la única copia de su texto. Borrarla no se puede deshacer.
       *[other] { $count } logs se borraron, y el índice guarda la única copia de su texto. Borrarla no se puede deshacer.
    }
    .remedy = Añade --yes para borrarla.
    .window-remedy = Cierra este diálogo y ábrelo de nuevo para confirmar.
sessions-excluded = Proyectos excluidos
sessions-excluded-hint = Las sesiones de estos directorios se borran del índice de búsqueda y no se vuelven a indexar.
sessions-forgotten = Sesiones olvidadas
sessions-untitled = Sesión en { $project }
sessions-index-again = Volver a indexar

sessions-archive = Archivado
sessions-archive-subtitle = Comprime los logs antiguos de tus agentes para liberar espacio en disco. Siguen apareciendo en la búsqueda.
sessions-age = Antigüedad
sessions-size = Tamaño
sessions-age-between = { $from } a { $to } días
sessions-age-over = Más de { $from } días
sessions-in-archive = Archivadas
sessions-compress = Comprimir sesiones antiguas
sessions-compress-hint = Cada copia comprimida se verifica antes de borrar el original. Un agente no puede reanudar una sesión archivada hasta que la restaures.
sessions-older-than = Con más de
sessions-days = { $n } días
sessions-archive-now = { $n ->
        [0] Nada que archivar
        [one] Archivar { $n } sesión ({ $size })
       *[other] Archivar { $n } sesiones ({ $size })
    }
sessions-archiving = Comprimiendo y comprobando…
sessions-freed = { $n ->
        [one] { $n } sesión archivada. Espacio liberado: { $size }.
       *[other] { $n } sesiones archivadas. Espacio liberado: { $size }.
    }
sessions-spared = Sesiones antiguas que se omiten
sessions-restore = Restaurar
sessions-restored = Restaurada. Se conserva la copia archivada.
sessions-time = Hora
