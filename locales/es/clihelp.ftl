# The help of the command line. An attribute has the id of an argument, and `.footer` follows the options.
# An argument without an attribute of its own uses that of `clihelp-shared`.

clihelp-root = Deja a un agente de código trabajando durante horas y vuelve a un resultado validado o a una pregunta clara.
    .login_environment = Toma PATH y las variables sin definir de tu shell de inicio de sesión. Para iniciar desde systemd o cron
    .footer =
        ¿Primera vez? `longrun demo` es una ejecución de práctica que no necesita cuenta.
        Una ejecución es un objetivo y el trabajo del agente en él. Dentro de un proyecto, usa el nombre corto en RUN, u omítelo.
        `longrun help COMMAND` explica un comando y sus opciones.

clihelp-default = {"["}predeterminado: { $value }]
clihelp-values = {"["}valores: { $values }]

clihelp-heading-usage = Uso
clihelp-heading-commands = Comandos
clihelp-heading-arguments = Argumentos
clihelp-heading-options = Opciones
clihelp-heading-agent = Agente
clihelp-heading-schedule = Programación
clihelp-heading-caps = Límites
clihelp-heading-protections = Protecciones
clihelp-heading-workspace = Workspace

clihelp-group-main = Del objetivo al commit
clihelp-group-goals = Mejorar un objetivo
clihelp-group-control = Controlar una ejecución
clihelp-group-results = Examinar el resultado
clihelp-group-history = Retroceder y limpiar
clihelp-group-scale = Colas, issue trackers y otras máquinas
clihelp-group-alerts = Alertas
clihelp-group-sessions = Sesiones y costes de los agentes
clihelp-group-interactive = Trabajar en la terminal del propio agente
clihelp-group-setup = Configuración

clihelp-shared =
    .help = Muestra esta ayuda
    .version = Muestra la versión
    .json = Imprime el resultado como un único valor JSON
    .run = Nombre corto o directorio de la ejecución. Dentro de un proyecto se puede omitir
    .yes = No pide confirmación
    .task = Número o id de la tarea
    .id = Número de la aprobación, que muestra `longrun gates`
    .note = Un mensaje para el agente
    .resume = Reinicia la ejecución en segundo plano, si terminó esperando esta respuesta
    .lang = Idioma: en, pt o es. Por defecto, el de `longrun settings`
    .agent = El agente que hace el trabajo
    .agent_command = Usa un comando de shell como agente. Se ejecuta en el proyecto y lee el prompt de la entrada estándar
    .agent_acp = Usa un agente de Agent Client Protocol, que este comando de shell inicia
    .model = El modelo del agente
    .reviewer = Un segundo agente que revisa el trabajo tras cada ciclo. `none` lo quita
    .reviewer_command = Usa un comando de shell como revisor. Imprime la revisión en JSON
    .reviewer_acp = Usa un agente de Agent Client Protocol como revisor
    .api_key = Paga con una clave de API, aunque el agente tenga una suscripción
    .extra_usage = Al agotar la cuota de uso, continúa con uso extra de pago o créditos en vez de esperar a que se restablezca
    .keep_conversation = Mantiene la misma sesión hasta que se llene el contexto, en vez de abrir una nueva en cada ciclo
    .every = Pausa entre ciclos, como 20m
    .start_at = Cuándo iniciar: 23:00, "2027-01-09 23:00", una espera como 2h, `reset` (al restablecerse la cuota de uso) o `now`
    .fallback_agent = El agente que sustituye al primero mientras no tenga cuota de uso. `none` lo quita
    .max_cycles = Máximo de ciclos, incluidos los de inicios anteriores. Un ciclo es un prompt seguido de las comprobaciones
    .cycle_timeout = Timeout de un ciclo, como 90s o 30m
    .check_timeout = Timeout de una comprobación
    .mutation_time = Tiempo para los tests de mutación sobre los tests que escribió el agente, u `off`
    .max_time = Tiempo total máximo, como 8h. No cuentan las esperas ni la suspensión del sistema
    .stop_by = Se detiene a esta hora local, como 07:00
    .max_tokens = Máximo de tokens, sumando entrada, caché y salida
    .max_usd = Coste máximo en dólares, a precios de API. Con suscripción, el coste solo se limita si defines este valor
    .quota_reserve = Porcentaje de la cuota de uso de la suscripción que se deja libre
    .max_memory = Memoria máxima de todos los procesos de un ciclo o una comprobación, como 2G
    .stall = Se detiene tras este número de ciclos seguidos sin progreso
    .allow_level = Acepta un objetivo de este nivel o superior. El mínimo habitual es 3 (consulta `longrun score`)
    .no_sandbox = Ejecuta el agente sin sandbox
    .network = Permite que los comandos del sandbox usen la red
    .in_place = Trabaja en tu checkout, y no en una copia del proyecto
    .on_done = Al terminar: hace commit en tu rama, crea una rama, abre un pull request o espera tu revisión
    .worktree = Equivale a --on-done branch
    .host = Se ejecuta en una máquina de `longrun host`, o en esta con `local`
    .send_ignored = Envía también al host este archivo o directorio ignorado por git. Se puede repetir
    .parallel = Cuántas issues de `task import` procesar a la vez, cada una en su workspace

clihelp-command-help = Muestra la ayuda de un comando

clihelp-command-new = Crea una ejecución: describe el objetivo o indica un informe de bug o una issue
    .project = Directorio del proyecto
    .slug = Nombre corto de la ejecución, como csv-import. En una terminal se puede omitir
    .lang = Idioma de los archivos de la ejecución: en, pt o es. Por defecto, el de `longrun settings`
    .blank = No hace preguntas y crea un goal.md para que lo completes
    .bug = Crea un objetivo para corregir el bug descrito en FILE. `-` es la entrada estándar
    .issue = Crea un objetivo a partir de una issue. Antes, añade el issue tracker con `longrun forge add`
    .test_command = Comando que ejecuta los tests, para --bug o --issue. Por defecto se detecta; si no, la terminal lo pregunta

clihelp-command-score = Da al objetivo un nivel de 0 a 4, según lo difícil que sea burlarlo, y dice cómo subirlo
    .path = Nombre corto o directorio de la ejecución, o un archivo de objetivo. Dentro de un proyecto se puede omitir
    .rehearse = Ejecuta las comprobaciones en una copia temporal y prueba si algún atajo las pasa
    .fix = Escribe en el objetivo la corrección de cada problema que encuentre el ensayo y vuelve a ensayar
    .add_locks = Antes, añade las protecciones habituales: la suite de tests, los tests originales y la configuración de tests congelada

clihelp-command-survey = Muestra los comandos de test, build y lint de un proyecto, sin ejecutarlos
    .project = Directorio del proyecto

clihelp-command-draft = Pide al agente que proponga criterios o escriba tests que fallen para un objetivo
    .agent = El agente al que se pregunta. Por defecto, el de la ejecución
    .tests = Escribe tests que fallan en una copia temporal, en vez de proponer criterios
    .accept = Añade al objetivo el resultado del último `longrun draft`
    .hold_out = Oculta al agente exactamente estos archivos de test, en vez de los marcados en la propuesta

clihelp-command-preview = Muestra las comprobaciones, los límites, los archivos congelados y las aprobaciones antes de iniciar
    .footer = Sale con 64 si `longrun run` fuera a rechazar el objetivo.

clihelp-command-run = Inicia o reanuda una ejecución
    .no_wait = Sale con el código 4 en vez de esperar tu respuesta
    .detach = Se ejecuta en segundo plano
    .adopt = Continúa esta sesión de Codex o Claude Code y autoriza a Longrun a enviarle un prompt en cada ciclo
    .footer =
        Las opciones prevalecen sobre loop.env, que prevalece sobre goal.md. Una ejecución reanudada conserva sus opciones.
        Códigos de salida: 0 terminada, 1 límite alcanzado, 2 sin progreso, 3 ya en marcha, 4 te necesita, 5 detenida.

clihelp-command-status = Lista todas las ejecuciones o muestra el estado de una
    .run = Nombre corto o directorio de la ejecución. Sin él, se listan todas

clihelp-command-pause = Suspende el agente de una ejecución

clihelp-command-resume = Continúa una ejecución en pausa o reinicia en segundo plano una que terminó

clihelp-command-stop = Detiene una ejecución y conserva el trabajo hecho

clihelp-command-set = Cambia los límites u otras opciones de una ejecución, desde el siguiente ciclo

clihelp-command-note = Envía un mensaje al agente. Reabre una ejecución terminada
    .text = El mensaje, entre comillas

clihelp-command-ask = Hace una pregunta sobre la ejecución a otro agente, de solo lectura
    .question = La pregunta, entre comillas

clihelp-command-gates = Lista las aprobaciones: decisiones y preguntas que te esperan

clihelp-command-approve = Concede una aprobación pendiente
    .always = Permite el mismo comando durante el resto de la ejecución

clihelp-command-deny = Deniega una aprobación pendiente

clihelp-command-answer = Responde a una pregunta del agente, sin aprobar nada
    .text = Tu respuesta, entre comillas

clihelp-command-task = Lista y modifica la cola de tareas de una ejecución

clihelp-command-task-list = Muestra las tareas, en el orden en que se harán

clihelp-command-task-add = Añade las tareas abiertas de una lista simple, un tasks.md de Spec Kit, Kiro u OpenSpec, o un prd.json de ralph
    .list = Las tareas como texto, una por línea
    .file = Lee la lista de un archivo. En una terminal, confirmas antes las tareas
    .dry_run = Solo muestra lo que se añadiría

clihelp-command-task-import = Añade las issues abiertas que tienen una etiqueta. Cada una tiene su ejecución y su pull request
    .label = La etiqueta que selecciona las issues
    .repository = propietario/nombre, la clave de un equipo de Linear o la URL de uno de ellos. Por defecto, el remoto git del proyecto
    .keep_polling = Cuando no queden issues, espera a que haya nuevas en vez de terminar
    .poll_interval = Intervalo entre consultas al issue tracker, como 30s
    .claim_timeout = Cuánto tiempo queda reservada una issue para una máquina que dejó de responder, como 10m

clihelp-command-task-edit = Cambia el título, los criterios o las dependencias de una tarea en tu editor
    .file = Lee el nuevo texto de la tarea de un archivo

clihelp-command-task-remove = Elimina una tarea y su archivo
    .run = Nombre corto o directorio de la ejecución

clihelp-command-task-first = Mueve tareas al principio de la cola, en el orden indicado
    .tasks = Números o ids de las tareas

clihelp-command-task-open = Acepta una tarea propuesta o reintenta una bloqueada

clihelp-command-lineup = Inicia varias ejecuciones en secuencia

clihelp-command-lineup-list = Muestra las ejecuciones de la secuencia

clihelp-command-lineup-add = Añade una ejecución al final de la secuencia

clihelp-command-lineup-remove = Quita una ejecución de la secuencia

clihelp-command-lineup-hosts = Define los hosts de la secuencia. Cada ejecución se inicia en el primero que esté libre
    .hosts = Nombres de `longrun host`. `local` es esta máquina

clihelp-command-lineup-run = Inicia la secuencia
    .detach = Se ejecuta en segundo plano
    .hosts = Define antes los hosts, como `lineup hosts`. Se puede repetir

clihelp-command-review = Muestra lo que el revisor, un segundo agente, encontró en la ejecución
    .close = Cierra este problema, aunque el revisor lo mantenga abierto

clihelp-command-settings = Muestra o cambia el idioma y los ajustes de todas las ejecuciones
    .lang = Idioma de la ventana, la línea de comandos, las alertas y los informes
    .gate_hold = Cuánto espera el agente una aprobación antes de seguir con otro trabajo
    .agent_tasks = Cuántas tareas puede añadir el agente a una ejecución sin tu aprobación
    .unsandboxed_checks = Si las comprobaciones pueden ejecutar el código del agente con todos tus permisos cuando el sistema no tiene sandbox

clihelp-command-diff = Muestra los cambios que una ejecución hizo en el proyecto
    .paths = Muestra solo estos archivos y directorios, relativos al proyecto
    .stat = Lista los archivos, con el número de líneas añadidas y eliminadas
    .color = Cuándo numerar y colorear las líneas. Si no, la salida es un parche

clihelp-command-comment = Envía al agente un comentario sobre una línea del diff. Reabre una ejecución terminada
    .location = El archivo, relativo al proyecto, y la línea, como src/main.py:12
    .text = El comentario, entre comillas
    .removed = La ejecución eliminó esta línea, y LINE es su número en el archivo anterior

clihelp-command-apply = Aplica los cambios de una ejecución en tu rama, en un commit
    .include_uncommitted = Antes, hace commit de tus archivos de código y de test sin confirmar que usó la validación final
    .unproved = Aplica una ejecución sin terminar. El mensaje del commit dice que no está validada
    .current_branch = Aplica en la rama actual, aunque la ejecución empezara en otra
    .undo = Devuelve la rama, el índice y los archivos al estado anterior al último apply
    .footer = Códigos de salida: 0 aplicado, 4 sin aplicar (el trabajo queda en una rama). Tras un rebase, los de `longrun run`.

clihelp-command-publish = Abre o actualiza un pull request de una ejecución terminada
    .status = Solo muestra el último estado conocido del pull request
    .unfollow = Deja de seguir y corregir el pull request, hasta el próximo `publish`
    .footer = Códigos de salida: 0 publicado, 4 sin publicar (el servidor lo rechazó o está caído, o hay una aprobación pendiente).

clihelp-command-forge = Añade, lista y quita issue trackers: GitHub, Gitea, Forgejo y Linear

clihelp-command-forge-list = Muestra los issue trackers añadidos, sin conectarse a ellos

clihelp-command-forge-add = Añade un issue tracker o reemplaza su token
    .url = El servidor, como https://github.com, o la URL de un repositorio
    .kind = El tipo de servidor. Obligatorio si es autoalojado. Para Forgejo, usa gitea
    .prompt = Pide un token, o lo lee de la entrada estándar, aunque ya exista uno
    .allow_http = Acepta una URL http:// de otra máquina. El token se envía sin cifrar
    .footer = El token se toma de LONGRUN_FORGE_TOKEN, del llavero del sistema o de gh, o se te pide.

clihelp-command-forge-test = Comprueba que un issue tracker acepta su token
    .url = URL del issue tracker

clihelp-command-forge-remove = Quita un issue tracker y borra su token del llavero
    .url = URL del issue tracker

clihelp-command-seal = Lista los archivos congelados, que el agente no puede cambiar, o descongela uno
    .release = Deja que el agente cambie esta ruta congelada, o esta ruta dentro de un directorio congelado
    .freeze = Vuelve a congelar una ruta liberada con --release
    .now = Congela los archivos y mide la línea base ahora, aceptando tal cual los archivos ignorados y los paquetes instalados

clihelp-command-holdout = Añade o lista comprobaciones ocultas, que el agente nunca ve
    .files = Un directorio cuyos archivos se copian a la copia limpia del proyecto durante la comprobación
    .check = Un criterio, como en goal.md: '`pytest hidden/` → 0 failed'
    .remove = Quita la comprobación oculta con este id

clihelp-command-verify = Repite la validación final: las comprobaciones en una copia limpia del proyecto
    .footer = Códigos de salida: 0 la validación final pasa, 1 falla.

clihelp-command-restore = Restaura tu edición de un archivo congelado, que Longrun revirtió
    .paths = Los archivos que se restauran, relativos al proyecto. Por defecto, todos los de la última reversión
    .from = Restaura la edición guardada en este snapshot
    .list = Solo lista las ediciones revertidas

clihelp-command-host = Añade, lista y quita hosts: otras máquinas que hacen ejecuciones por SSH

clihelp-command-host-add = Añade un host y comprueba que puede hacer ejecuciones
    .name = Un nombre para el host
    .destination = Cualquier destino que acepte `ssh`. Usa comillas si lleva opciones
    .install = Instala esta versión de Longrun en ~/.local/bin del host si hace falta, sin preguntar. También --yes
    .footer =
        Ejemplos:
          longrun host add box dev@box.example
          longrun host add lab '-p 2222 -J gateway dev@lab'

clihelp-command-host-list = Lista los hosts y si cada uno está accesible

clihelp-command-host-check = Ejecuta el diagnóstico de `longrun doctor` en un host
    .name = Nombre del host

clihelp-command-host-install = Instala esta versión de Longrun en ~/.local/bin de un host
    .name = Nombre del host

clihelp-command-host-remove = Quita un host de la lista. No se borra nada en él
    .name = Nombre del host

clihelp-command-watch = Supervisa todas las ejecuciones y envía una alerta cuando alguna te necesita
    .once = Imprime los problemas actuales, envía las alertas pendientes y sale
    .root = Busca ejecuciones también en los proyectos de este directorio. Con --once, imprime solo sus problemas
    .until_answered = Sale cuando ningún mensaje de Telegram espera respuesta

clihelp-command-alerts = Lista las alertas o actúa sobre una
    .limit = Cuántas alertas recientes mostrar, además de las abiertas

clihelp-command-alerts-resume = Reanuda la ejecución a la que se refiere la alerta
    .id = Número de la alerta

clihelp-command-alerts-restore = Restaura la edición revertida que indica la alerta y congela la nueva versión
    .id = Número de la alerta

clihelp-command-alerts-dismiss = Descarta una alerta, sin cambiar la ejecución
    .id = Número de la alerta

clihelp-command-alerts-settings = Muestra o cambia los directorios supervisados y las notificaciones de escritorio
    .desktop = Muestra las alertas como notificaciones de escritorio
    .add_root = Busca siempre ejecuciones en los proyectos de este directorio
    .remove_root = Deja de buscar ejecuciones en este directorio

clihelp-command-channel = Envía alertas a Telegram, ntfy, un webhook o un comando tuyo

clihelp-command-channel-list = Muestra los canales y los que están fallando

clihelp-command-channel-telegram = Conecta un bot de Telegram. El token se toma de LONGRUN_TELEGRAM_TOKEN o de la entrada estándar, o se te pide
    .server = URL de tu propio servidor de la Bot API

clihelp-command-channel-ntfy = Envía a un tema de ntfy. La URL se toma de LONGRUN_NTFY_TOKEN o de la entrada estándar, o se te pide

clihelp-command-channel-webhook = Hace POST de JSON a una URL, que se toma de LONGRUN_WEBHOOK_TOKEN o de la entrada estándar, o se te pide

clihelp-command-channel-command = Ejecuta un comando de bash por cada alerta
    .command = El comando. Recibe LONGRUN_ALERT_TITLE, LONGRUN_ALERT_BODY, LONGRUN_ALERT_KIND y LONGRUN_ALERT_RUN

clihelp-command-channel-test = Envía un mensaje de prueba por un canal
    .kind = El canal

clihelp-command-channel-remove = Quita un canal y borra su secreto del llavero
    .kind = El canal

clihelp-command-report = Muestra qué logró la ejecución, qué falta, cuánto costó y el siguiente paso
    .html = Escribe también el informe, con sus gráficos, en un único archivo HTML

clihelp-command-history = Lista los ciclos de una ejecución o muestra el diff de uno
    .cycle = Muestra el diff del ciclo con este número
    .paths = Muestra solo estos archivos y directorios, relativos al proyecto

clihelp-command-rewind = Deshace lo que la ejecución cambió después de un ciclo y conserva tus cambios
    .run = Nombre corto o directorio de la ejecución
    .cycle = El ciclo al que volver. 0 es el inicio
    .dry_run = Solo lista lo que cambiaría
    .undo = Deshace el último rewind. Repítelo para deshacer los anteriores

clihelp-command-fork = Crea una nueva ejecución a partir de los archivos de un ciclo
    .cycle = El ciclo de partida. 0 es el inicio

clihelp-command-snapshot = Lista las copias guardadas de los archivos de una ejecución o imprime un archivo de una
    .snapshot = Lista los archivos del snapshot con este nombre o id
    .path = Imprime este archivo, relativo al proyecto

clihelp-command-remove = Elimina los snapshots, los logs y el historial de una ejecución. Se conservan los commits y el directorio
    .runs = Nombres cortos o directorios de las ejecuciones
    .older_than = Elimina todas las ejecuciones terminadas hace al menos este número de días
    .force = Elimina la ejecución aunque no se pueda guardar antes su trabajo

clihelp-command-demo = Muestra una ejecución de práctica en un proyecto de ejemplo. No necesita cuenta
    .yes = Aprueba la pregunta del agente y aplica el resultado, sin preguntar

clihelp-command-measure = Cuenta los tokens, las llamadas al modelo y el coste en los logs de los agentes
    .paths = Archivos de log o directorios con logs. Por defecto, todos tus logs
    .per_turn = Muestra también el tamaño del contexto y el uso de caché de cada llamada al modelo
    .by = Agrupa el coste, en vez de listar las sesiones

clihelp-command-prices = Muestra el precio de cada modelo y dónde cambiarlo
    .model = Muestra solo el precio de este modelo
    .license = Imprime la licencia de la tabla de precios incluida

clihelp-command-recall = Busca en tus sesiones anteriores con todos los agentes
    .terms = Palabras que deben aparecer. Usa comillas para una frase, * al final de un prefijo y -- antes de una palabra que empiece por -
    .project = Busca solo en este proyecto, por su ruta o nombre de directorio
    .agent = Busca solo este agente: codex, claude, gemini, opencode o copilot
    .role = Busca solo este rol: user, assistant o tool
    .since = Busca desde esta fecha, como 2026-03-01, o en el último periodo, como 7d
    .until = Busca hasta esta fecha, incluida
    .limit = Cuántos mensajes mostrar
    .no_refresh = No indexa antes los mensajes nuevos

clihelp-command-index = Actualiza el índice de búsqueda de `longrun recall`
    .rebuild = Reconstruye el índice. Se conserva el texto de los logs borrados

clihelp-command-sessions = Lista sesiones, lee una o excluye algunas del índice de búsqueda
    .project = Lista solo este proyecto, por su ruta o nombre de directorio
    .limit = Cuántas sesiones listar

clihelp-command-sessions-show = Imprime una sesión y el comando que la reanuda
    .session = El principio del id de la sesión, o su archivo de log

clihelp-command-sessions-forget = Borra una sesión del índice y no vuelve a indexarla. Su log no cambia
    .session = El principio del id de la sesión, o su archivo de log
    .yes = No pregunta, aunque el índice tenga la única copia del texto

clihelp-command-sessions-remember = Deshace `forget`
    .session = Id de la sesión, que muestra `longrun sessions hidden`

clihelp-command-sessions-exclude = Borra un proyecto del índice y no vuelve a indexarlo. Sus logs no cambian
    .project = Ruta del proyecto
    .yes = No pregunta, aunque el índice tenga la única copia de parte del texto

clihelp-command-sessions-include = Deshace `exclude`
    .project = Ruta del proyecto

clihelp-command-sessions-hidden = Lista los proyectos y las sesiones excluidos del índice

clihelp-command-archive = Muestra el espacio en disco de las sesiones, comprime las antiguas o restaura una
    .days = Una sesión es antigua si no ha cambiado en este número de días
    .apply = Comprime las sesiones antiguas y limpia claude-mem, si está instalado. Sin esto, no cambia nada
    .restore = Restaura una sesión, por su archivo comprimido, su ruta original o su id
    .list = Lista las sesiones antiguas y las archivadas
    .skip_claude_mem = No analiza ni limpia claude-mem

clihelp-command-mcp = Ofrece la búsqueda de sesiones y el estado de las ejecuciones a un agente, como servidor MCP
    .all_projects = Deja que el agente busque en todos los proyectos, no solo en el que trabaja

clihelp-command-doctor = Comprueba que git, los agentes, el sandbox y las notificaciones funcionan en esta máquina
    .recover_ledger = Reemplaza una base de datos de ejecuciones dañada por su copia de seguridad. El archivo dañado se conserva

clihelp-command-quota = Muestra la última cuota de uso conocida de cada agente y cuándo se restablece

clihelp-command-key = Lista, guarda o quita las claves de API de los agentes en el llavero

clihelp-command-key-set = Guarda una clave, escrita sin mostrarse o leída de la entrada estándar
    .agent = El agente que usa la clave

clihelp-command-key-remove = Quita una clave guardada
    .agent = El agente que usa la clave

clihelp-command-goal-text = Imprime el texto de `/goal` que inicia una ejecución en la terminal del agente

clihelp-command-follow = Sigue una ejecución iniciada con `/goal` y hace la validación final cuando el agente termina
    .now = Hace la validación final ahora, sin esperar al agente. Sale con 1 si falla

clihelp-command-setup = Añade los hooks, las reglas y los comandos de Longrun a Codex y Claude Code
    .undo = Quita todo lo que añadió `setup`
    .mcp = Deja también que los agentes busquen en sesiones anteriores, con `longrun mcp`
    .agent = Configura solo este agente
    .dry_run = Solo muestra lo que cambiaría

clihelp-command-hook = Responde al hook de un agente. Lo llaman los agentes, con el payload en la entrada estándar

clihelp-command-completions = Imprime el script de autocompletado de un shell
    .shell = El shell
