run-no-folder = No hay un directorio de ejecución en { $path }.
    .remedy = Revisa la ruta o crea una ejecución con `longrun new PROJECT SLUG`.
    .window-remedy = Revisa la ruta, o crea una nueva ejecución.
run-no-goal = { $path } no tiene goal.md.
    .remedy = Indica un directorio de ejecución, como PROYECTO/longrun/FECHA-NOMBRE, o crea uno con `longrun new`.
    .window-remedy = Restaura ese archivo, o crea una nueva ejecución.
run-no-project = { $path } no está dentro de un repositorio git.
    .remedy = Ejecuta `git init` en el proyecto y deja el directorio de la ejecución en PROYECTO/longrun/.
run-already-running = Ya hay una ejecución en curso en { $path }.
    .remedy = Detén esa ejecución o espera a que termine. Dos ejecuciones solo comparten un proyecto si como mucho una trabaja directamente en tus archivos.
run-snapshots-gone = No se puede reanudar esta ejecución: se interrumpió y después se reemplazó el repositorio git del proyecto.
    .remedy = Si recreaste el proyecto, comprueba que sus tests están intactos. Luego ejecuta `longrun remove { $path }` y vuelve a iniciar la ejecución.
    .window-remedy = Si recreaste el proyecto, comprueba que sus tests están intactos. Luego quita esta ejecución desde su menú y vuelve a abrirla.
run-not-live = { $path } no está en ejecución.
    .remedy = Iníciala con `longrun run RUN`.
    .window-remedy = Reanúdala antes.
run-did-not-start = La ejecución no empezó: { $cause }
run-nothing-runnable = Ningún criterio del objetivo tiene un comando, así que Longrun no puede saber cuándo termina el trabajo.
    .remedy = Añade a goal.md una línea como `cargo test` → exit 0, o usa --reviewer para que un segundo agente evalúe el trabajo.
    .window-remedy = Edita el objetivo y añade una comprobación como `cargo test` → exit 0, o un revisor.
run-level-too-low = El objetivo está en el nivel { $level } de 4: un agente podría cumplir los criterios sin hacer el trabajo. Una ejecución necesita el nivel 3. { $raise }
    .remedy = `longrun score RUN` muestra qué falta. Para ejecutarlo de todos modos, añade --allow-level { $level }.
    .window-remedy = Edita el objetivo o, en la pantalla de inicio, elige ejecutarlo de todos modos.
run-bad-time = «{ $text }» no es una hora.
    .remedy = Usa el formato de 24 horas, como 07:00 o 19:30.
run-note-empty = El texto está vacío.
    .remedy = Escribe una nota o una pregunta y envíala.
run-note-too-long = La nota supera el máximo de { $kilobytes } KB.
    .remedy = Pon el texto en un archivo del proyecto y nómbralo en la nota.
run-note = Nota del usuario: { $text }
run-aside-needs-agent = El agente de esta ejecución es un comando personalizado. Longrun no puede ejecutarlo en modo de solo lectura, así que no puede hacerle preguntas.
    .remedy = Lee el informe de la ejecución.
run-no-session = Ninguna sesión tiene el id { $session }.
    .remedy = `longrun measure` muestra tus sesiones.
    .window-remedy = Elige una en la lista de sesiones.
run-adopt-too-late = Esta ejecución ya empezó, así que no puede continuar una sesión tuya.
    .remedy = Crea una ejecución nueva para esa sesión.
run-consent = Autorizaste a Longrun a continuar la sesión { $session }. Tras un primer ciclo con progreso, envía un prompt cada { $minutes } min.
run-conversation-in-use = La sesión está ocupada o abierta en otro programa. Ciérrala allí para que la ejecución continúe.
run-next-cycle-at = El siguiente ciclo empieza el { $time }.
run-on-battery = Este equipo funciona con batería. Enchúfalo y deja la tapa abierta, o podría suspenderse y parar la ejecución.
run-frozen = Archivos congelados (Longrun revierte cualquier edición del agente en ellos): { $paths }
run-sealed-again = Editaste estos archivos, y la ejecución usa ahora tu versión: { $paths }
run-reverted = Se revirtieron las ediciones en archivos congelados, que el agente no puede cambiar: { $paths }. El snapshot { $kept } guarda las versiones editadas.
run-reverted-advice = Si un archivo congelado está mal, dilo en ask.md en vez de cambiarlo.
run-outside = Estos cambios están fuera de las rutas permitidas del objetivo, así que no entran en el commit ni en la validación final: { $paths }
run-last-cycle = Sobre el último ciclo: { $how } Su trabajo se conservó.
run-recovering = El ciclo { $cycle } se interrumpió. Longrun está comprobando el trabajo que dejó.
run-delivery-uncertain = La ejecución se cerró inesperadamente, y el log del agente no muestra si recibió el prompt del ciclo { $cycle }.
    .remedy = Lee el final de la sesión y reanuda la ejecución. El prompt no se reenviará.
run-cycle = ciclo { $number }
run-files-changed = { $count } { $count ->
        [one] archivo modificado
       *[other] archivos modificados
    }
run-end-completed = El agente terminó su turno.
run-end-failed = El agente salió con un error.
run-end-out-of-time = Se detuvo al agente al alcanzar el límite de tiempo por ciclo.
run-end-out-of-memory = Se detuvo al agente al alcanzar el límite de memoria.
run-end-handed-off = La sesión se cerró para que el siguiente ciclo empiece con el contexto limpio.
run-end-capped = El ciclo terminó antes de tiempo porque la ejecución alcanzó un límite.
run-end-stopped = El ciclo terminó antes de tiempo porque se detuvo la ejecución.
run-end-interrupted = El ciclo se interrumpió por un cierre inesperado.
run-end-provider = El ciclo terminó antes de tiempo por una cuota de uso agotada, una caída o un error de cuenta en el proveedor del agente.
run-advance-exploring = hay cambios nuevos, pero aún no mejora ninguna comprobación
run-advance-idle = sin progreso
run-advance-uncounted = terminó antes de tiempo, así que no cuenta como ciclo sin progreso
run-progress-passing = { $id } pasa por primera vez
run-progress-tests = tests que pasan en { $id }: { $before } → { $now }
run-progress-errors = errores en { $id }: { $before } → { $now }
run-progress-nearer = { $id } está más cerca del valor esperado
run-cap-cycles = Se alcanzó el límite de { $cycles } { $cycles ->
        [one] ciclo
       *[other] ciclos
    }.
run-cap-time = Se alcanzó el límite de tiempo de { $minutes } min.
run-cap-hours = Se alcanzó el límite de tiempo de { $hours } h.
run-cap-stop-by = Llegó la hora de parada que fijaste.
run-cap-tokens = Se alcanzó el límite de { $tokens } tokens.
run-cap-money = Se alcanzó el límite de coste de US$ { $usd }.
run-cap-quota = Solo queda el { $percent }% de la cuota de uso de la suscripción, que pediste reservar.
run-offer-lift = ¿Quitar este límite y continuar?
# A gate that 0.1.0 stored has no arguments, and selects the default variant.
run-offer-as-much-again = { $unit ->
        [cycles] ¿Subir el límite de { $current } a { $raised } ciclos y continuar?
        [time] ¿Subir el límite de { $current } a { $raised } y continuar?
        [tokens] ¿Subir el límite de { $current } a { $raised } tokens y continuar?
        [usd] ¿Subir el límite de US$ { $current } a US$ { $raised } y continuar?
       *[unknown] ¿Subir el límite en la misma cantidad y continuar?
    }
run-needs-answer = La ejecución espera tu respuesta.
run-needs-sign-off = Todas las comprobaciones pasan. { $count } { $count ->
        [one] criterio necesita
       *[other] criterios necesitan
    } tu confirmación, porque ningún comando puede { $count ->
        [one] evaluarlo
       *[other] evaluarlos
    }.
run-usage-limit = Se agotó la cuota de uso de la suscripción. La ejecución continúa el { $time }.
run-outage = El proveedor del agente no responde. Nuevo intento en { $seconds } s.
run-outage-lasting = El proveedor del agente no responde desde hace unas 12 horas.
    .remedy = Revisa la red y la página de estado del proveedor y reanuda la ejecución.
run-login-lost = El agente ya no tiene la sesión iniciada.
    .remedy = Inicia sesión en el agente desde una terminal y reanuda la ejecución.
run-model-missing = El modelo elegido no está disponible.
    .remedy = Elige otro con `longrun run RUN --model MODEL`.
    .window-remedy = Cambia el agente o su modelo y reanuda la ejecución.
run-ungated = Se detuvo al agente porque Longrun no pudo confirmar que los comandos arriesgados esperarían tu aprobación.
    .remedy = Ejecuta `longrun doctor` para encontrar la causa.
    .window-remedy = Abre Ajustes → Este equipo para encontrar la causa.
run-compacted = Se compactó el contexto del agente.
run-context-filled = El contexto del agente está al { $percent }%. Longrun le pidió que guarde sus notas.
run-context-compactions = Tras { $count } compactaciones, Longrun pidió al agente que guarde sus notas para una sesión nueva.
run-context-repeating = El agente repite las mismas llamadas a herramientas. Longrun le pidió que guarde sus notas para una sesión nueva.
run-proof-failed = Las comprobaciones pasan donde trabaja el agente, pero falló la validación final, que se hace en una copia limpia.
run-proved = Validado: todas las comprobaciones pasaron en una copia limpia del proyecto.
run-proved-signed-off = Todas las comprobaciones pasaron, y confirmaste { $count } { $count ->
        [one] criterio
       *[other] criterios
    } más.
run-proved-unchecked = Todas las comprobaciones pasaron. { $count } { $count ->
        [one] criterio quedó
       *[other] criterios quedaron
    } sin comprobar, porque ningún comando puede { $count ->
        [one] evaluarlo
       *[other] evaluarlos
    }: { $lines }
run-reviewed = Ninguna comprobación falla. { $count } { $count ->
        [one] criterio fue evaluado
       *[other] criterios fueron evaluados
    } por un modelo, sin validación con un comando.
run-stalled = Ningún progreso medible en { $cycles } { $cycles ->
        [one] ciclo
       *[other] ciclos
    }.
    .remedy = Lee failures.md en el directorio de la ejecución. Envía una nota al agente o edita el objetivo y reanuda la ejecución.
run-stalled-failing = { run-stalled } Sigue fallando: { $checks }.
    .remedy = { run-stalled.remedy }
run-unpaid = La cuenta del agente no tiene crédito.
    .remedy = Añade crédito o sube el límite de gasto en el proveedor y reanuda la ejecución.
run-aside-failed = El agente no respondió: { $cause }
    .remedy = { $advice }
run-aside-capped = El agente se detuvo antes de responder. { $cause }
    .remedy = Vuelve a intentarlo con una petición más pequeña.
run-aside-usage-limit = Se agotó la cuota de uso de la suscripción.
run-aside-outage = El proveedor del agente no responde.
run-aside-context-full = El contexto del agente está lleno.
run-aside-advice-limit = Vuelve a intentarlo cuando se renueve la cuota de uso, o elige otro agente.
run-aside-advice-login = Inicia sesión en el agente desde una terminal y vuelve a intentarlo.
run-aside-advice-credit = Añade crédito o sube el límite de gasto en el proveedor y vuelve a intentarlo.
run-aside-advice-model = Elige otro modelo y vuelve a intentarlo.
run-aside-advice-shorter = Vuelve a intentarlo con una petición más pequeña.
run-aside-advice-retry = Inténtalo de nuevo más tarde.
run-unsupported-protocol = La solicitud tiene la versión { $version } del protocolo, y este Longrun tiene la versión { $expected }.
    .remedy = Instala la misma versión de Longrun en los dos equipos.
run-reviewer-account = Cuenta del revisor: { $account }
run-protected = El agente se ejecuta en su sandbox. Los comandos arriesgados, como un push, esperan tu aprobación.
run-unsandboxed = El agente se ejecuta sin sandbox, con todos tus permisos. Los comandos arriesgados, como un push, siguen esperando tu aprobación.
run-only-asked-gates = Un comando de agente personalizado se ejecuta con todos tus permisos y sin sandbox. Longrun no puede retener sus comandos arriesgados, como un push, hasta que los apruebes.
run-permission = El objetivo permite esto sin tu aprobación: { $text }
run-unknown-agent = El agente de la ejecución es «{ $agent }», que Longrun no conoce.
    .remedy = Elige --agent codex, claude, gemini, opencode o copilot, o da su comando con --agent-acp o --agent-command.
    .window-remedy = Elige uno de los agentes de la lista o un comando personalizado.
run-check-result = { $check }: { $counts }
run-test-counts = { $passed ->
        [1] 1 correcto
       *[other] { $passed } correctos
    }{ $failed ->
        [0] {""}
        [one] , 1 fallido
       *[other] , { $failed } fallidos
    }{ $skipped ->
        [0] {""}
        [one] , 1 omitido
       *[other] , { $skipped } omitidos
    }
