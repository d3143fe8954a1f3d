## El texto de /goal

interactive-goal-reach = Alcanza el objetivo de { $folder }/goal.md.
interactive-goal-checks = Solo se cumple cuando cada comando de sus criterios da el resultado esperado.
interactive-goal-proof-run = Ejecuta cada uno tras tu última edición.
interactive-goal-proof-print = Ejecuta cada uno tras tu última edición y muestra su salida.
interactive-goal-method = Al empezar y tras cada compactación, lee goal.md, state.md, plan.md y canal.md; mantén al día los tres últimos. Nunca edites goal.md ni debilites un test.
interactive-goal-stop = Para también, diciendo por qué, tras { $stall } intentos sin progreso, tras { $minutes } minutos, o antes de gastos, producción, algo irreversible o que exija aprobación.
interactive-goal-finish = Al cumplirlo, escribe `Estado: completado` en state.md.

## Entregar una ejecución y seguirla

interactive-title = Ejecutar en tu sesión del agente
interactive-agent = Agente
interactive-steps = Abre { $agent } en el directorio del proyecto y pega este texto. Longrun guarda primero el objetivo y tus tests tal como están. Luego sigue la sesión y hace la validación final.
interactive-unguarded = En tu propia sesión, Longrun no puede retener comandos arriesgados para su aprobación ni aplicar límites.
interactive-low-level = Este objetivo está en el nivel { $level } de 4: un agente podría cumplir los criterios sin hacer el trabajo. Una ejecución necesita el nivel 3.
interactive-allow-level = Usarlo en el nivel { $level } de todos modos
interactive-copy-follow = Copiar y seguir la ejecución
interactive-sealing = Guardando el objetivo y los tests y ejecutando las comprobaciones para la línea base…
interactive-not-handed-over = Esta ejecución no se ha preparado para tu sesión del agente.
    .remedy = Ejecuta `longrun goal-text RUN` y pega su texto de /goal en el agente.
    .window-remedy = Copia el texto de /goal desde el menú de la ejecución y pégalo en el agente.
interactive-has-workspace = Esta ejecución ya tiene un workspace, una copia separada del proyecto. Un agente en tu sesión trabajaría en el propio proyecto.
    .remedy = Reanuda esta ejecución o crea otra con el mismo objetivo para tu sesión.
interactive-following = Siguiendo la sesión de tu terminal
interactive-followed = El agente trabaja en tu terminal. Cuando diga que terminó, Longrun hace la validación final, aunque no haya ninguna ventana abierta.
interactive-back = Volver a la ejecución
interactive-text = Texto de /goal
interactive-prove = Validar ahora
interactive-proving = Haciendo la validación final en una copia limpia…
interactive-not-proved = La validación final falló
interactive-reverted = Se revirtieron las ediciones en archivos congelados, que el agente no puede cambiar: { $paths }
interactive-copy-failures = Copiar para el agente
interactive-see-run = Ver la ejecución
interactive-waiting = Aún no hay sesión
interactive-waiting-hint = Pega el texto de /goal en el agente, en el directorio del proyecto. Su sesión aparecerá aquí.
interactive-working = Trabajando
interactive-command-pending = Ejecutando un comando, o esperando tu aprobación
interactive-awaiting-answer = Esperando tu respuesta en la terminal
interactive-idle = Esperándote
interactive-context = Contexto: { $tokens } tokens
interactive-context-share = Contexto: { $share } ocupado
interactive-notes = Notas del agente
interactive-notes-hint = De state.md. Cuando el estado sea completado, Longrun hace la validación final.
