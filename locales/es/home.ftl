home-needs-you = Requiere tu atención
home-working = En curso
home-ready = Sin iniciar
home-over = Finalizadas
home-filter = Filtrar ejecuciones
home-no-match = Ninguna ejecución coincide con el filtro.
home-has-gate = Hay una aprobación pendiente.
home-passing = Pasan { $passing } de { $runnable }
home-cycles = { $count ->
        [one] { $count } ciclo
       *[other] { $count } ciclos
    }
home-headline = Deja a un agente trabajando. Vuelve a un resultado comprobado.
home-lead = Longrun mantiene a Codex, Claude Code u otro agente trabajando en tu objetivo durante horas. Solo lo da por terminado cuando pasan tus tests y las demás comprobaciones.
home-demo = Ver una ejecución de práctica
home-demo-hint = La ejecución de práctica dura cerca de un minuto, en un proyecto de ejemplo. El agente es un script: no necesita cuenta ni gasta tokens.
home-first-goal = Escribir tu primer objetivo
home-step-goal = Define qué es «terminado»
home-step-goal-detail = Un objetivo enumera criterios: comandos y sus resultados esperados. Longrun te avisa si un agente podría cumplirlos sin hacer el trabajo.
home-step-leave = Déjalo en marcha
home-step-leave-detail = El agente trabaja en una copia del proyecto, hasta el tiempo y el coste que permitas. Un push o un despliegue espera tu aprobación. Puedes cerrar esta ventana.
home-step-proof = Revisa el resultado
home-step-proof-detail = Longrun repite las comprobaciones en una copia limpia, con tus tests originales. Recibes un diff que las pasa, o el motivo por el que se detuvo.
home-doctor-ask = ¿No sabes si tus agentes están listos?
home-doctor = Comprobar este equipo
home-open = Abrir un directorio
home-open-title = Abrir un proyecto o el directorio de una ejecución
home-open-submit = Abrir
home-folder = Directorio
home-folder-hint = Sus ejecuciones se añaden a la lista. Si no tiene ninguna, puedes escribir un objetivo. No se ejecuta nada.
home-opened = { $count ->
        [one] Se encontró { $count } ejecución.
       *[other] Se encontraron { $count } ejecuciones.
    }
home-no-folder = { $path } no es un directorio.
    .remedy = Elige un proyecto, o el directorio de una ejecución que contenga goal.md.
home-remove-old = Eliminar ejecuciones antiguas
home-remove-explain = El historial, los snapshots, los logs y las comprobaciones ocultas se borran definitivamente. Se conservan tu proyecto, sus commits y el directorio de la ejecución. Antes, los cambios sin aplicar se guardan en una rama, y también se guardan los archivos que solo tiene la ejecución.
home-remove-days = Días sin actividad
home-remove-none = Ninguna ejecución es tan antigua.
home-remove-count = { $count ->
        [one] Eliminar { $count } ejecución
       *[other] Eliminar { $count } ejecuciones
    }
home-removed = { $count ->
        [one] { $count } ejecución eliminada
       *[other] { $count } ejecuciones eliminadas
    }; se liberaron { $freed }.
home-recent = Recientes
